"""Runs the benchmarks, prints their figures, and exits with 1 if a target is missed."""

import compileall
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from benchmarks import report
from benchmarks.figures import Row
from benchmarks.stage import KEPT, ROOT, set_stage

PARTS = ("coil", "messages", "footprint", "kiosk", "host_memory", "bots", "scale")


def bench(
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {', '.join(PARTS)}.")] = None,
    scale: Annotated[float, typer.Option(min=0.01, max=100, help="Of the usual samples.")] = 1,
    write: Annotated[bool, typer.Option("--write", help="Rewrite docs/performance.md.")] = False,
) -> None:
    """Measure springtable against its targets. Leave the machine alone meanwhile."""
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"there is no {min(unknown)}. Choose from: {', '.join(PARTS)}.")
    if write and (parts or scale < 1):
        raise typer.BadParameter("--write takes a whole run: no parts, and no --scale below 1.")
    for source in ("benchmarks", "firmware", "host"):  # as pip has done for the peers
        compileall.compile_dir(ROOT / source, quiet=1)
    KEPT.mkdir(parents=True, exist_ok=True)
    rows: list[Row] = []
    # Not in /tmp, which may be memory: a journal's commit must reach a disk.
    with tempfile.TemporaryDirectory(dir=KEPT) as folder, set_stage(Path(folder), scale) as stage:
        for part in parts or PARTS:
            typer.echo(f"Measuring {part}", err=True)
            rows += import_module(f"benchmarks.{part}").measure(stage)
            (KEPT / "samples.json").write_bytes(msgspec.json.encode(rows))
    typer.echo(f"Median / 99th percentile, on {report.machine()}.\n\n{report.table(rows)}")
    if write:
        from benchmarks.plot import draw

        report.write_into(ROOT / "docs" / "performance.md", rows)
        draw(rows, ROOT / "docs" / "images" / "performance.png")
    if any(row.missed for row in rows):
        raise typer.Exit(1)


typer.run(bench)
