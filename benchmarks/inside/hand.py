"""A thread that works mock pins as its standard input says, as a pin library's thread would."""

import os
import sys
import threading
import time
from itertools import accumulate
from typing import Any


def lend_hand(factory: Any) -> None:
    threading.Thread(target=_obey, args=[factory], name="hand", daemon=True).start()


def _obey(factory: Any) -> None:
    """`high PIN`, `low PIN`, `watch PIN`, or `tell PIN` for its changes since it was watched."""
    pins: dict[str, Any] = {}
    since: dict[str, float] = {}
    with os.fdopen(os.dup(sys.stdin.fileno())) as orders:
        for order in orders:
            verb, name = order.split()
            if verb == "high":
                pins[name].drive_high()
            elif verb == "low":
                pins[name].drive_low()
            elif verb == "watch":
                pins[name] = factory.pin(name)
                pins[name].clear_states()
                since[name] = time.monotonic()
            else:
                gaps = [state.timestamp for state in pins[name].states[1:]]
                print("told", *(since[name] + t for t in accumulate(gaps)), flush=True)
