"""Real processes, and waiting on them."""

import os
import shutil
import subprocess
import sys
import threading
import time

import pytest


def need(program, install):
    """The path of a program. Without it the test is skipped, which fails under CI."""
    path = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/sbin")
    if path is None:
        pytest.skip(f"{program} is not installed. Install it with: {install}")
    return path


def until(condition, within_s=20, what=None):
    """Poll for something that happens in another process, and return it."""
    give_up_at = time.monotonic() + within_s
    while not (found := condition()):
        if time.monotonic() > give_up_at:
            raise TimeoutError(f"still waiting after {within_s} s for {what or condition}")
        time.sleep(0.005)
    return found


def command(module, *args):
    return [sys.executable, "-m", module, *map(str, args)]


def run(module, *args, **options):
    return subprocess.run(
        command(module, *args), capture_output=True, text=True, timeout=170, **options
    )


class Program:
    """A process that can be killed and started again. Its output gathers in `lines`."""

    def __init__(self, argv, is_ready=None, **options):
        self.argv = argv
        self.lines = []
        self._options = options
        self._is_ready = is_ready or (lambda: self.said("ready"))
        self.start()

    def start(self):
        self._mark = len(self.lines)
        self.process = subprocess.Popen(
            self.argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **self._options,
        )
        self._reader = threading.Thread(target=self._read, args=[self.process.stdout], daemon=True)
        self._reader.start()
        return self

    def ready(self):
        until(lambda: self._is_ready() or self.process.poll() is not None, 60, self.argv)
        assert self.process.poll() is None, "\n".join(self.lines)
        return self

    def said(self, start):
        return next((line for line in self.lines[self._mark :] if line.startswith(start)), None)

    def wait(self):
        code = self.process.wait(30)
        self._reader.join(10)
        return code

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()

    def restart(self):
        self.kill()
        return self.start().ready()

    def _read(self, stream):
        with stream:
            for line in stream:
                self.lines.append(line.rstrip())
