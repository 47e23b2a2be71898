"""Each figure as a share of what its target allows."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.figures import Row, percentile


def draw(rows: Sequence[Row], path: Path) -> None:
    rows = [row for row in rows if row.limit is not None]
    figure = Figure(figsize=(9, 1.3 + 0.32 * len(rows)), dpi=110, layout="constrained")
    axes = figure.subplots()
    for place, label, colour in ((0, "median", "#9db8d2"), (-1, "highest percentile", "#1f4e79")):
        ranks = [row.ranks[place] for row in rows]
        shares = [percentile(r.ours, k) / r.allowed(k) for r, k in zip(rows, ranks, strict=True)]
        heights = [n - 0.19 - 0.38 * place for n in range(len(rows))]
        bars = axes.barh(heights, shares, 0.38, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=7)
    axes.axvline(1, color="#b3261e", label="target")
    axes.set_yticks(range(len(rows)), [row.title for row in rows], fontsize=9)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlim(0, max(1.1, axes.get_xlim()[1]))
    axes.set_xlabel("Share of what the target allows. Shorter is better. Not measured on a Pi.")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path, metadata={"Software": None})
