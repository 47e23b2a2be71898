"""A thread that works mock pins as its standard input says, as a pin library's thread would."""

import os
import sys
import threading
import time
from itertools import accumulate
from typing import Any

DWELL_S = 0.008  # or two orders that were held up together would look like a bounce


def lend_hand(factory: Any) -> None:
    threading.Thread(target=_obey, args=[factory], name="hand", daemon=True).start()


def _obey(factory: Any) -> None:
    """`high PIN`, `low PIN`, `watch PIN`, or `tell PIN` for its changes since it was watched."""
    pins: dict[str, Any] = {}
    since: dict[str, float] = {}
    moved_at = 0.0
    with os.fdopen(os.dup(sys.stdin.fileno())) as orders:
        for order in orders:
            verb, name = order.split()
            if verb in ("high", "low"):
                if (too_soon_s := moved_at + DWELL_S - time.monotonic()) > 0:
                    time.sleep(too_soon_s)
                moved_at = time.monotonic()
                (pins[name].drive_high if verb == "high" else pins[name].drive_low)()
            elif verb == "watch":
                pins[name] = factory.pin(name)
                pins[name].clear_states()
                since[name] = time.monotonic()
            else:
                gaps = [state.timestamp for state in pins[name].states[1:]]
                print("told", *(since[name] + t for t in accumulate(gaps)), flush=True)
