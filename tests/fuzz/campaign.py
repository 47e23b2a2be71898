"""Runs one target under atheris: python -m tests.fuzz.campaign TARGET CPU_SECONDS

It goes on past a fault, keeps the shortest input for each place that fails, and exits with 1.
"""

import ast
import logging
import os
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris

from tests.fuzz import targets
from tests.fuzz.mutator import Mutator

BUILD = Path(__file__).parents[2] / "build" / "fuzz"
SLOWEST_CPU_S = 4
FLAGS = ["-max_len=8192", "-len_control=0", "-report_slow_units=1200"]


class TooSlow(BaseException):
    """Not an Exception, so that the product cannot turn it into a polite refusal."""


class Campaign:
    def __init__(self, name, check, seconds):
        self._name, self._check = name, check
        self._seconds, self._began = seconds, time.process_time()
        self._runs = 0
        self._faults = {}
        signal.signal(signal.SIGVTALRM, self._interrupt)

    def run(self, data):
        self._runs += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOWEST_CPU_S)
        try:
            self._check(data)
        except (Exception, TooSlow) as error:
            self._keep(data, error)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if time.process_time() - self._began >= self._seconds:
            print(f"{self._name}: {self._runs} runs, {len(self._faults)} faults", flush=True)
            os._exit(bool(self._faults))  # libFuzzer stops only by the wall clock

    def _interrupt(self, *_):
        raise TooSlow

    def _keep(self, data, error):
        last = traceback.extract_tb(error.__traceback__)[-1]
        place = "" if isinstance(error, TooSlow) else f"-{Path(last.filename).stem}-{last.lineno}"
        path = BUILD / self._name / f"fault-{type(error).__name__}{place}"
        if path not in self._faults:
            print(f"FAULT {path}\n", *traceback.format_exception(error, limit=-4), flush=True)
        if path not in self._faults or len(data) < self._faults[path]:
            self._faults[path] = len(data)
            path.write_bytes(data)


def covered_by(name):
    """Read without importing, since a module is instrumented only as it is first imported."""
    source = ast.parse((Path(targets.__file__).parent / f"{name}.py").read_text())
    assigned = (node for node in source.body if isinstance(node, ast.Assign))
    return next(ast.literal_eval(n.value) for n in assigned if n.targets[0].id == "COVERS")


def mutate_bytes(data, max_size):
    return atheris.Mutate(data, max_size)  # `Fuzz` replaces this name, so it is looked up late


def main(name, seconds):
    logging.disable()
    corpus, seeds = BUILD / name / "corpus", BUILD / name / "seeds"
    corpus.mkdir(parents=True, exist_ok=True)
    seeds.mkdir(exist_ok=True)
    with atheris.instrument_imports(include=covered_by(name)):
        target = targets.load(name)
        inputs = [*target.seeds(), *targets.found(name)]
        for data in target.seeds():
            target.check(data)  # some modules are imported only when they are needed
    for n, data in enumerate(inputs):
        (seeds / str(n)).write_bytes(data)
    flags = [*FLAGS, f"-artifact_prefix={BUILD / name}/"]
    atheris.Setup(
        [name, *flags, str(corpus), str(seeds)],
        Campaign(name, target.check, float(seconds)).run,
        custom_mutator=Mutator(inputs, getattr(target, "WORDS", ()), mutate_bytes),
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
