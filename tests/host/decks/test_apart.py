import os
import signal
import sys
from functools import partial
from pathlib import Path

import pytest

from springtable.decks import DeckError, apart, files


@pytest.mark.parametrize(
    ("job", "why"),
    [
        (partial(files.read, "quiz.csv", b""), "quiz.csv holds no questions"),
        (partial(bytes, 2**60), "too little memory"),
        (partial(signal.raise_signal, signal.SIGKILL), "too little memory"),
        (partial(os._exit, 1), r"broke off \(code 1\)"),
    ],
)
def test_a_job_that_fails_or_dies_says_why(job, why):
    with pytest.raises(DeckError, match=why):
        apart.run(job)


if sys.platform == "linux":

    def test_a_job_is_the_first_to_go_when_memory_runs_out():
        assert apart.run(Path("/proc/self/oom_score_adj").read_text) == "1000\n"
