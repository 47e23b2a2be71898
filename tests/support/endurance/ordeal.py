"""Strikes the programs at random, and measures them in between."""

import signal
import time
from collections import Counter, defaultdict
from random import Random

from tests.support.endurance.crowd import PROGRAMME
from tests.support.endurance.flatness import FEWEST_SAMPLES, Sample

VICTIMS = ("broker", "daemon", "host")  # in the order in which they can be ready
SIGNALS = (signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP)
CALM_S = (3, 10)
OUTAGES_S = (0.05, 0.15, 0.3, 1, 2, 3.5, 6, 9)  # around each of a permit's and the loop's times
AIMS_S = 4.0  # for a prop to be armed
SAMPLE_S = 0.5
LONGEST_GAME_S = 300


class Ordeal:
    def __init__(self, programs, crowd, staff, seed):
        self._programs, self._crowd, self._staff = programs, crowd, staff
        self._rng = Random(f"{seed}/blows")
        self._began = time.monotonic()
        self.blows = Counter()
        self.outages = []  # the daemon's

    def act(self, spared, seconds):
        """One program is only ever frozen. Returns each one's samples, from when it is warm.

        It is warm once it has been through every game, and at least half the time is measured.
        """
        ends_at, samples = time.monotonic() + seconds, defaultdict(list)
        warm_after = len(self._crowd.finished) + len(PROGRAMME) + bool(self._crowd.finished)
        while len(self._crowd.finished) < warm_after:
            self._calm(defaultdict(list))
            self._strike(spared)
        ends_at = max(ends_at, time.monotonic() + seconds / 2)
        self._calm(samples)
        while time.monotonic() < ends_at or len(samples[spared]) < FEWEST_SAMPLES:
            self._strike(spared)
            self._calm(samples)
        return samples

    def _calm(self, samples):
        for _ in range(round(self._rng.uniform(*CALM_S) / SAMPLE_S)):
            time.sleep(SAMPLE_S)
            now = time.monotonic()
            for name, program in self._programs.items():
                assert program.process.poll() is None, f"the {name} has died by itself"
                if self._crowd.is_whole:
                    samples[name].append(Sample.of(program.process.pid, now))
        ended_at = self._crowd.finished[-1][0] if self._crowd.finished else self._began
        assert now - ended_at < LONGEST_GAME_S, f"no game ends:\n{self._crowd.guests[0].page}"

    def _strike(self, spared):
        rng = self._rng
        weights = [1 if name == spared else 4 for name in VICTIMS]
        struck = rng.choices(VICTIMS, weights, k=rng.choice((1, 1, 2)))
        blows = {name: rng.choice(SIGNALS) for name in VICTIMS if name in struck}
        blows = {name: signal.SIGSTOP if name == spared else how for name, how in blows.items()}
        lasts_s, after_s = rng.choice(OUTAGES_S), rng.uniform(0, 0.5)
        self._staff.armed.clear()
        self._staff.armed.wait(AIMS_S)
        time.sleep(after_s)
        now = time.monotonic()
        for name, how in blows.items():
            self._programs[name].process.send_signal(how)
            self.blows[name, how.name] += 1
        told = ", ".join(f"{how.name} to the {name}" for name, how in blows.items())
        games = len(self._crowd.finished)
        print(f"{now:.3f}: {told}, for {lasts_s} s, after {games} games", flush=True)
        if "daemon" in blows:
            self.outages.append((now, lasts_s, blows["daemon"] != signal.SIGSTOP))
        time.sleep(lasts_s)
        for name, how in blows.items():
            self._mend(name, how)

    def _mend(self, name, how):
        program = self._programs[name]
        if how == signal.SIGSTOP:
            program.process.send_signal(signal.SIGCONT)
            return
        code = program.wait()
        assert code == (0 if how == signal.SIGTERM else -how), f"the {name} exited with {code}"
        program.restart()
