"""The `propd` command."""

import os
import sys
from typing import Any


def main() -> None:
    """Typer takes 10 MiB, which the daemon would hold for good. So a plain `run` goes round it."""
    if sys.argv[1:2] == ["run"]:
        from propd.cli.run import plain_flags, run_daemon

        if (flags := plain_flags(sys.argv[2:], os.environ)) is not None:
            run_daemon(**flags)
            return
    from propd.cli.commands import app

    app(prog_name="propd")


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(name)
    from propd.cli.commands import app

    return app
