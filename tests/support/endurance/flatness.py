"""Whether a process's memory, threads and file handles stay level."""

from statistics import linear_regression, median, mode
from typing import NamedTuple

import psutil

FEWEST_SAMPLES = 15


class Sample(NamedTuple):
    t: float
    mib: float
    threads: int
    handles: int

    @classmethod
    def of(cls, pid, t):
        """Pages that files back are left out, since the kernel takes and returns them at will."""
        process = psutil.Process(pid)
        memory = process.memory_info()
        own = memory.rss - getattr(memory, "shared", 0)
        return cls(t, own / 2**20, process.num_threads(), process.num_fds())


class Level(NamedTuple):
    """What is usual over some samples. A socket that is open for a moment does not move it."""

    mib: float
    threads: int
    handles: int

    @classmethod
    def of(cls, samples):
        _, mib, threads, handles = zip(*samples, strict=True)
        return cls(median(mib), mode(threads), mode(handles))


class Drift(NamedTuple):
    before: Level
    after: Level
    minutes: float
    fitted_mib: float | None = None  # what a straight line through every sample rises by

    @classmethod
    def within(cls, samples):
        """The last fifth of one life against its first."""
        if len(samples) < FEWEST_SAMPLES:
            raise ValueError(f"{len(samples)} samples are too few to show a leak")
        fifth, span_s = len(samples) // 5, samples[-1].t - samples[0].t
        slope = linear_regression([s.t for s in samples], [s.mib for s in samples]).slope
        ends = Level.of(samples[:fifth]), Level.of(samples[-fifth:])
        return cls(*ends, span_s / 60, slope * span_s)

    @classmethod
    def between(cls, earlier, later):
        return cls(Level.of(earlier), Level.of(later), (later[0].t - earlier[0].t) / 60)

    def leaks(self, allowed_mib):
        before, after = self.before, self.after
        is_leaking = {
            "memory": max(after.mib - before.mib, self.fitted_mib or 0) > allowed_mib,
            "threads": after.threads != before.threads,
            "handles": after.handles != before.handles,
        }
        return [what for what, leaks in is_leaking.items() if leaks]

    def __str__(self):
        before, after = self.before, self.after
        slope = "" if self.fitted_mib is None else f"{self.fitted_mib / self.minutes * 1024:+.0f}"
        return (
            f"{self.minutes:.1f} | {before.mib:.1f} → {after.mib:.1f} | {slope} | "
            f"{before.threads} → {after.threads} | {before.handles} → {after.handles}"
        )
