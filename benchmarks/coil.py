"""From a switch to a coil, and the length of the pulse: beside mpf, and under a flood."""

import secrets
import sys
import time
from random import Random

from benchmarks.contestants import COIL, SWITCH, Contestant, mpf, propd, started
from benchmarks.figures import Row
from benchmarks.flood import PER_S
from benchmarks.listener import Granter, expect, listen_until
from benchmarks.stage import Stage
from propd.table import Switch

PULSES = 600
PULSE_S = 0.03
DEBOUNCE_S = Switch(pin="GPIO5").debounce_ms / 1000
DEBOUNCED = f"with {DEBOUNCE_S * 1000:g} ms of debounce"


def measure(stage: Stage) -> list[Row]:
    count, rng = stage.count(PULSES, 5), Random(0)
    with (
        propd(stage) as ours,
        mpf(stage) as theirs,
        Granter(stage, "jack/reply", "other/reply") as host,
    ):
        _watch(ours, theirs)
        for _ in range(count):
            _fire(ours, host, rng)
            _turn(theirs, rng)
            listen_until(time.monotonic() + PULSE_S + 0.01, host)
        delays, errors = _pulses(ours, count)
        their_delays, their_errors = _pulses(theirs, count)
        flooded = _under_flood(stage, ours, host, count, rng)
    accepted = [delay - DEBOUNCE_S * 1000 for delay in delays]
    return [
        Row("Accepted edge to coil on", "ms", accepted, 0.5, "mpf", their_delays),
        Row(f"Raw edge to coil on, {DEBOUNCED}", "ms", delays),
        Row("30 ms pulse, overshoot", "ms", errors, 0.5, "mpf", their_errors),
        Row(f"Overshoot under {PER_S:,} commands a second", "ms", flooded, 2),
    ]


def _under_flood(
    stage: Stage, ours: Contestant, host: Granter, count: int, rng: Random
) -> list[float]:
    host.keep_supply_up()
    with started(stage, "flood", [sys.executable, "-m", "benchmarks.flood", stage.port]) as flood:
        flood.says("ready")
        _watch(ours)
        for _ in range(count):
            host.keep_supply_up()
            _fire(ours, host, rng)
        flood.order("stop", "")
        answered_per_s = float(flood.says("answered").split()[1])
    if answered_per_s < 0.98 * PER_S:  # a renewal that is hard on its permit shares its answer
        raise RuntimeError(f"the daemon answered only {answered_per_s:.0f} commands a second")
    return _pulses(ours, count)[1]


def _watch(*contestants: Contestant) -> None:
    for contestant in contestants:
        contestant.order("watch", SWITCH)
        contestant.order("watch", COIL)


def _fire(ours: Contestant, host: Granter, rng: Random) -> None:
    id = secrets.token_hex(8)
    host.command("jack", id, "crank", spring=True)
    expect(host.reply(id), "accepted")
    _turn(ours, rng)
    expect(host.reply(id), "done")


def _turn(contestant: Contestant, rng: Random) -> None:
    """The pause varies, or each edge would come at one point in the heartbeat."""
    contestant.order("low", SWITCH)
    time.sleep(rng.uniform(0.01, 0.03))
    contestant.order("high", SWITCH)


def _pulses(contestant: Contestant, count: int) -> tuple[list[float], list[float]]:
    """In ms, each pulse's delay from its raw edge, and its error in length, long or short."""
    edges, coil = contestant.changes(SWITCH)[1::2], contestant.changes(COIL)
    if (len(edges), len(coil)) != (count, 2 * count):
        raise RuntimeError(f"{len(edges)} turns of {count} made {len(coil) / 2:g} pulses")
    ons, offs = coil[::2], coil[1::2]
    return (
        [(on - edge) * 1000 for edge, on in zip(edges, ons, strict=True)],
        [abs(off - on - PULSE_S) * 1000 for on, off in zip(ons, offs, strict=True)],
    )
