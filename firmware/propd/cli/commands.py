"""Every `propd` command, by name."""

from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperGroup

from propd.cli import bench, board, enrol, send, serve

# Each is imported only when it is asked for, so that `propd safe` starts quickly.
_ON_DEMAND = {
    "init": "propd.cli.starter:init",
    "schema": "propd.cli.starter:schema",
    "wiring": "propd.cli.wiring:wiring",
    "doctor": "propd.cli.doctor:doctor",
    "monitor": "propd.cli.monitor:monitor",
    "selftest": "propd.cli.selftest:selftest",
    "flash": "propd.cli.flash:flash",
    "probe": "propd.cli.probe:probe",
}


class _Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return [*super().list_commands(ctx), *_ON_DEMAND]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in _ON_DEMAND:
            return super().get_command(ctx, cmd_name)
        alone = typer.Typer(add_completion=False)
        alone.command(cmd_name)(resolve_name(_ON_DEMAND[cmd_name]))
        return typer.main.get_command(alone)


app = typer.Typer(
    cls=_Commands,
    help="The springtable prop daemon, and its tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.run)
app.command()(bench.check)
app.command()(serve.sim)
app.command()(send.send)
app.command()(bench.safe)
app.command()(board.board)
app.command()(enrol.enrol)
