import sys
from contextlib import ExitStack, closing

import pytest

from tests.limits.caps import Commands
from tests.limits.hosts import Host


@pytest.fixture(scope="session", autouse=True)
def linux():
    if sys.platform != "linux":
        pytest.skip("only Linux counts all of a process's memory against RLIMIT_DATA")


@pytest.fixture(scope="session")
def capped(tmp_path_factory):
    with closing(Commands(tmp_path_factory.mktemp("capped"))) as commands:
        yield commands


@pytest.fixture
def start_host(tmp_path):
    """For a case that uses a host up. It must still be serving at the end."""
    with ExitStack() as undo:
        yield lambda *flags, **how: undo.enter_context(
            Host(tmp_path, undo, *flags, **how).unharmed()
        )
