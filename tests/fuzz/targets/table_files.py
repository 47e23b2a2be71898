"""The table file, and the tag file."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

from propd.table import Coil, TableFileError, load_table, shipped_table
from propd.table.tags import load_tags
from propd.testing import VirtualTable
from tests.support.boards import jack_on_a_board
from tests.support.tables import table_text
from tests.support.tags import TAGS

COVERS = ["propd.table", "propd.kinds"]
WORDS = [b"GPIO4", b"BOARD11", b"GP22", b"GP19", b"Q0", b"D23", b"1979-05-27", b"\xff\xfe", b"\r"]

HIGH_AT_BOOT = {f"GPIO{n}" for n in (*range(9), 14, 15)}


def seeds():
    texts = [
        *(shipped_table(name).read_text() for name in ("bench", "claw-credit", "mines", "bows")),
        table_text("claw", ("# reader =", "reader =")),
        table_text("jack", *jack_on_a_board("chain")),
        table_text("bench", ('"GPIO17"', '"GPIO4"')),
        TAGS,
    ]
    return [re.sub(r"#.*\n*", "\n", text).encode() for text in texts]


def check(data):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.toml")
        path.write_bytes(data)
        with suppress(TableFileError):
            assert all(re.fullmatch("([0-9A-F]{2}){4,10}", uid) for uid in load_tags(path))
        try:
            table = load_table(path)
        except TableFileError as error:
            assert error.faults and str(error).startswith(str(path))
            return
        _check_sound(table, path.parent)


def _check_sound(table, folder):
    lines = table.lines.values()
    assert len({line.address for line in lines}) == len(lines), "two lines share a pin"
    for line in lines:
        assert not (line.is_output and line.address in HIGH_AT_BOOT)
        if isinstance(coil := line.settings, Coil):
            assert coil.pulse_ms <= coil.max_pulse_ms <= min(1000, coil.rated_ms - 200)
    if any(reader.tags.resolve().parent != folder.resolve() for reader in table.readers):
        return  # not a file of ours to open
    # A file that passes its checks is one that the daemon and the boards' firmware can run.
    rig = VirtualTable(table)
    rig.wait(0.1)
    assert rig.daemon.controller.has_every_line and not rig.loads_on
