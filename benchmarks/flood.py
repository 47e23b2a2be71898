"""A program that floods one prop with commands until it is sent a line, and counts the answers."""

import select
import sys
import time
from itertools import count
from pathlib import Path

from benchmarks.listener import Granter, listen_until
from benchmarks.stage import Stage

PER_S = 1000


def flood(host: Granter) -> float:
    """Each twenty are a new permit, its renewals, a wrong verb, some rubbish and the cancel.

    The daemon answers in order, so each permit's outcome vouches for all twenty.
    """
    began_at, answers = time.monotonic(), 0
    for n in count():
        id, step = f"flood-{n // 20}", n % 20
        if step < 17:
            host.command("other", id, "crank")
        elif step == 17:
            host.command("other", "wrong", "juggle")
        elif step == 18:
            host.send("other/cmd", "{" * 2000)
        else:
            host.command("other", "cancel", "cancel", permit=id)
        listen_until(began_at + (n + 1) / PER_S, host)
        answers += 20 * sum(b'"cancelled"' in heard.payload for heard in host.heard)
        host.heard.clear()
        if step == 19 and select.select([sys.stdin], [], [], 0)[0]:
            break
    return answers / (time.monotonic() - began_at)


if __name__ == "__main__":
    with Granter(Stage(Path(), int(sys.argv[1]), 1), "other/reply") as granter:
        print("ready", flush=True)
        print("answered", flood(granter), flush=True)
