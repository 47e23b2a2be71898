"""A program that floods one prop with commands until it is sent a line, and counts the answers."""

import re
import select
import sys
import time
from itertools import count
from pathlib import Path

from benchmarks.listener import Granter, listen_until
from benchmarks.stage import Stage

PER_S = 1000
ANSWER = re.compile(rb'"accepted"|"cancelled"|unknown verb|malformed')


def flood(host: Granter) -> float:
    """Each twenty are a new permit, its renewals, a wrong verb, some rubbish and the cancel."""
    began_at, answers = time.monotonic(), 0
    for n in count():
        id, step = f"flood-{n // 20}", n % 20
        if step < 17:
            host.command("flooded", id, "crank")
        elif step == 17:
            host.command("flooded", "wrong", "juggle")
        elif step == 18:
            host.send("flooded/cmd", "{" * 2000)
        else:
            host.command("flooded", "cancel", "cancel", permit=id)
        listen_until(began_at + (n + 1) / PER_S, host)
        answers += sum(bool(ANSWER.search(heard.payload)) for heard in host.heard)
        host.heard.clear()
        if step == 19 and select.select([sys.stdin], [], [], 0)[0]:
            break
    return answers / (time.monotonic() - began_at)


if __name__ == "__main__":
    with Granter(Stage(Path(), int(sys.argv[1]), 1), "flooded/reply") as granter:
        print("ready", flush=True)
        print("answered", flood(granter), flush=True)
