"""Game after game on separate processes, under random kills. docs/torture.md has the method."""

import json
import os
import time
from collections import Counter
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from propd.table import load_table, shipped_table
from springtable.match import Journal
from tests.support.endurance.crowd import Crowd, Staff, lost_lines
from tests.support.endurance.flatness import Drift
from tests.support.endurance.ordeal import Ordeal
from tests.support.endurance.trace import past_limits
from tests.support.live import LiveTable
from tests.support.programs import until

MINUTES = float(os.environ.get("SPRINGTABLE_MINUTES", 30))
SEED = int(os.environ.get("SPRINGTABLE_SEED", 1))

# The host's allows for SQLite's page cache, which fills to 2 MB as the journal grows.
ALLOWED_MIB = {"host": 2.0, "daemon": 0.5, "rig": 0.5}


def tally(counts):
    return ", ".join(f"{name} {count}" for name, count in sorted(Counter(counts).items()))


@pytest.mark.soak
def test_a_table_endures_random_kills_and_nothing_grows(
    launch, mosquitto, start_host, tmp_path, request
):
    live, file = (
        LiveTable(launch, mosquitto, tmp_path, shipped_table()),
        load_table(shipped_table()),
    )
    live.mqtt.close()  # it would keep every message
    host = start_host(mosquitto).ready()
    programs = {"broker": mosquitto, "rig": live.rig, "daemon": live.daemon, "host": host}
    netloc, began = urlsplit(host.said("ready").split()[1]).netloc, time.monotonic()
    with closing(Staff(mosquitto.port)) as staff, closing(Crowd(netloc, SEED)) as crowd:
        ordeal = Ordeal(programs, crowd, staff, SEED)
        first, second, third = (ordeal.act(who, MINUTES * 20) for who in ("host", "daemon", "host"))
        games = len(crowd.finished)
        until(lambda: len(crowd.finished) > games, 300, "the last game to finish")
    for program in (host, live.daemon, live.rig):
        program.process.terminate()
        assert program.wait() == 0

    for name, program in programs.items():  # for whoever has to trace a failure
        (tmp_path / f"{name}.log").write_text("\n".join(program.lines))
    (tmp_path / "samples.json").write_text(json.dumps([first, second, third]))

    drifts = {
        ("host", "first long life"): Drift.within(first["host"]),
        ("host", "second long life"): Drift.within(third["host"]),
        ("host", "one to the other"): Drift.between(first["host"], third["host"]),
        ("daemon", "long life"): Drift.within(second["daemon"]),
        ("daemon", "early to late lives"): Drift.between(first["daemon"], third["daemon"]),
        ("rig", "only life"): Drift.within(first["rig"] + second["rig"] + third["rig"]),
    }
    trace = [json.loads(line) for line in live.trace_file.read_text().splitlines()]
    kinds = [file.props[e["line"].split(".")[0]].kind_name for e in trace if e.get("on")]
    with closing(Journal(tmp_path / "data")) as journal:
        records = [journal.record(match) for _, match, _ in crowd.finished]
        lost = lost_lines(journal, crowd.shown)
    report = [
        f"\nSeed {SEED}, {(time.monotonic() - began) / 60:.1f} minutes",
        f"Blows: {tally({' '.join(blow): count for blow, count in ordeal.blows.items()})}",
        f"Games: {tally(record.game for record in records)}",
        f"Moves: {tally(entry.by for record in records for entry in record.entries)}",
        f"Permits: {tally(status for _, status in staff.outcomes.values())}",
        f"Spells of current: {tally(kinds)}",
        f"Connections: {crowd.counts['connections']}. Lines shown to phones: {len(crowd.shown)}",
        "| | Minutes | MiB | KiB a minute | Threads | Handles |\n|---|---|---|---|---|---|",
        *(f"| {name}, {life} | {drift} |" for (name, life), drift in drifts.items()),
    ]
    with request.getfixturevalue("capsys").disabled():  # sooner, it would hide the blows from -s
        print(*report, sep="\n")

    faults = {
        "leaks": {k: found for k, d in drifts.items() if (found := d.leaks(ALLOWED_MIB[k[0]]))},
        "loads": past_limits(file, trace, ordeal.outages),
        "unused props": {prop.kind_name for prop in file.props.values()} - set(kinds),
        "lost": lost,
        "replay differently": [r.game for r in records if r.replay()[0].result != r.result],
        "tracebacks": [n for n, p in programs.items() if any("Traceback" in x for x in p.lines)],
    }
    assert {kind: found for kind, found in faults.items() if found} == {}
    assert {line[0] for line in crowd.shown} >= {match for _, match, _ in crowd.finished}
