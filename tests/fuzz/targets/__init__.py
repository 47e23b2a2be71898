"""One module for each target.

It has `check(data)`, which raises if the product mishandles those bytes; `seeds()`; `COVERS`, the
modules whose branches guide a campaign; and perhaps `WORDS`, which a campaign splices in.
"""

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

NAMES = [module.name for module in iter_modules(__path__)]
FOUND = Path(__file__).parent.parent / "found"


def load(name):
    return import_module(f"{__name__}.{name}")


def found(name):
    """Every input that has ever failed."""
    return [path.read_bytes() for path in sorted((FOUND / name).glob("*"))]
