"""The caps are real, or no other test here would mean anything."""

import signal
import subprocess
import sys

import pytest

from tests.limits.caps import PROPD_MIB, under

pytestmark = pytest.mark.xdist_group("capped")

HOG = "bytes({} << 20)"


def test_a_command_that_hogs_memory_dies(capped):
    assert capped("python", HOG.format(8)).code == 0
    assert "MemoryError" in capped("python", HOG.format(PROPD_MIB)).said


def test_a_server_that_hogs_memory_dies():
    def errors(mib):
        argv = under(PROPD_MIB, [sys.executable, "-S", "-c", HOG.format(mib)])
        return subprocess.run(argv, capture_output=True, text=True).stderr

    assert errors(8) == ""
    assert "MemoryError" in errors(PROPD_MIB)


@pytest.mark.soak
def test_a_command_that_spins_dies(capped):
    assert capped("python", "while True: pass", cpu_s=1).code == -signal.SIGKILL
