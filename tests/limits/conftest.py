import sys
from contextlib import closing

import pytest

from tests.limits.caps import Commands


@pytest.fixture(scope="session", autouse=True)
def linux():
    if sys.platform != "linux":
        pytest.skip("only Linux counts all of a process's memory against RLIMIT_DATA")


@pytest.fixture(scope="session")
def capped(tmp_path_factory):
    with closing(Commands(tmp_path_factory.mktemp("capped"))) as commands:
        yield commands
