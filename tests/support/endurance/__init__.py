"""The parts of the endurance run, which docs/torture.md describes."""
