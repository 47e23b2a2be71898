"""The figures as a Markdown table, and their place in docs/performance.md."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.figures import Row, percentile

CPU_INFO = Path("/proc/cpuinfo")
BEGIN, END = "<!-- make bench ARGS=--write begins -->", "<!-- and ends -->"


def table(rows: Sequence[Row]) -> str:
    lines = ["| | springtable | Beside it | Target | Samples | |", "|---|---|---|---|---|---|"]
    for row in rows:
        beside = f"{row.peer}: {_figures(row, row.theirs)}" if row.peer else ""
        ranks = "" if tuple(row.ranks) == (50, 99) else f" ({_ranks(row.ranks)})"
        cells = (row.title + ranks, _figures(row, row.ours), beside, _target(row))
        lines.append(f"| {' | '.join(cells)} | {len(row.ours):,} | {_verdict(row)} |")
    return "\n".join(lines)


def machine() -> str:
    about = CPU_INFO.read_text() if CPU_INFO.exists() else ""
    model = re.search(r"^[Mm]odel(?: name)?\s*: (\D.*)", about, re.M)
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {processor}, Linux and Python {platform.python_version()}"


def write_into(page: Path, rows: Sequence[Row]) -> None:
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not (begin and end):
        raise SystemExit(f"{page} has lost its markers: {BEGIN} {END}")
    figures = f"Measured on {machine()}.\n\n{table(rows)}"
    page.write_text(f"{before}{BEGIN}\n{figures}\n{END}{after}", encoding="utf-8")


def rank_name(rank: float) -> str:
    return {50: "median", 100: "worst"}.get(int(rank), f"{rank:g}th")


def _ranks(ranks: Sequence[float]) -> str:
    return " / ".join(map(rank_name, ranks))


def _figures(row: Row, samples: Sequence[float]) -> str:
    return f"{' / '.join(_number(percentile(samples, rank)) for rank in row.ranks)} {row.unit}"


def _number(value: float) -> str:
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"


def _target(row: Row) -> str:
    if row.limit is None:
        return ""
    return f"{row.limit:g} × {row.peer}" if row.peer else f"{row.limit:g} {row.unit}"  # noqa: RUF001


def _verdict(row: Row) -> str:
    if row.missed:
        return f"**missed** ({_ranks(row.missed)})"
    return "" if row.limit is None else "holds"
