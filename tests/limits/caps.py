"""Runs the product under Linux's limits on memory and processor time.

RLIMIT_DATA counts the heap and each thread's whole stack. RLIMIT_AS would also count the 64 MiB
that malloc only reserves for each thread, and so would depend on the number of cores.
"""

import json
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support.programs import command

MIB = 2**20
PROPD_MIB = 128
HOST_MIB = 256
LARGE_FILE_MIB = 1024  # for parsing a deck or a trace, which may be 50 MB
QUICK_S = 10  # of processor time, for work that needs under a second
ROOT = Path(__file__).parents[2]


def under(cap_mib, argv):
    """The shell sets the cap and becomes the program, so the process id is the program's."""
    script = f'ulimit -s 8192 && ulimit -d {cap_mib * 1024} && exec "$@"'
    return ["sh", "-c", script, "sh", *map(str, argv)]


class Ending(NamedTuple):
    code: int
    said: str
    peak_mib: int
    cpu_s: float

    def is_refusal(self, *words):
        plain = " ".join(self.said.replace("│", " ").split())
        assert self.code == 2, self
        assert "Traceback" not in plain, self
        assert all(str(word) in plain for word in words), self
        return True


class Commands:
    """Each run is a process of its own, forked from one that has already done the importing."""

    def __init__(self, folder):
        self._output = folder / "output"
        ours = ("SPRINGTABLE_", "PROPD_")
        env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        path = filter(None, [str(ROOT / "systemd"), env.get("PYTHONPATH")])
        env |= {"COLUMNS": "400", "PYTHONPATH": os.pathsep.join(path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._parent = subprocess.Popen(command("tests.limits.forker"), cwd=ROOT, env=env, **pipes)

    def __call__(self, program, *args, cap_mib=PROPD_MIB, cpu_s=QUICK_S, env=None):
        job = [program, list(map(str, args)), env or {}, cap_mib * MIB, cpu_s, str(self._output)]
        print(json.dumps(job), file=self._parent.stdin, flush=True)
        code, peak_kib, used_s = json.loads(self._parent.stdout.readline())
        with self._output.open(errors="replace") as output:
            ending = Ending(code, output.read(4000), peak_kib // 1024, round(used_s, 2))
        print(f"{program}: exit {code}, {ending.peak_mib} MiB, {ending.cpu_s} s")
        return ending

    def close(self):
        self._parent.communicate(timeout=60)


def sparse(path, size, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(size)
    return path


def written(path, data):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path
