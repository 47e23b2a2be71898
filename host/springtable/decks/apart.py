"""Does a job in a process of its own, so that running out of memory ends the job and not a game."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from springtable.decks.questions import DeckError

Result = TypeVar("Result")

OUT_OF_MEMORY = 3
KILLED = -9  # which is all that Linux says when it takes the memory back
NO_MEMORY = "The table has too little memory for so many questions. Use a smaller deck."


def run(job: Callable[[], Result]) -> Result:
    """Blocks until it is done. The job, and its result or `DeckError`, must pickle."""
    argv = [sys.executable, "-P", "-m", __name__]
    try:
        worker = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise DeckError(f"The table cannot work on a deck now: {error.strerror}.") from None
    with worker:
        assert worker.stdin and worker.stdout
        with suppress(OSError), worker.stdin:  # if it has died, its exit code says why
            pickle.dump(job, worker.stdin)
        answer = worker.stdout.read()
    if worker.returncode in (OUT_OF_MEMORY, KILLED):
        raise DeckError(NO_MEMORY)
    if worker.returncode:
        raise DeckError(f"The work on that deck broke off (code {worker.returncode}). Try again.")
    outcome: Result | DeckError = pickle.loads(answer)
    if isinstance(outcome, DeckError):
        raise outcome
    return outcome


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # the terminal's Ctrl-C reaches it too
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # the first that Linux ends
    try:
        try:
            outcome = pickle.load(sys.stdin.buffer)()
        except DeckError as error:
            outcome = error
        pickle.dump(outcome, sys.stdout.buffer)
        sys.stdout.flush()
    except MemoryError:
        os._exit(OUT_OF_MEMORY)


if __name__ == "__main__":
    _work()
