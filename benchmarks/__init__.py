"""`make bench`: the speed and memory targets, measured. See docs/performance.md."""
