"""The embedded broker: amqtt on loopback, until stdin closes. Run as `python -m ... PORT`."""

import asyncio
import logging
import os
import sys

from amqtt.broker import Broker
from amqtt.errors import BrokerError

from propd.cli.manners import say_ready, when_stdin_closes


async def serve(port: int) -> None:
    config = {
        "listeners": {"default": {"type": "tcp", "bind": f"127.0.0.1:{port}"}},
        "plugins": {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}},
    }
    await Broker(config).start()
    say_ready()
    await asyncio.Event().wait()


if __name__ == "__main__":
    logging.basicConfig(level=logging.CRITICAL)  # amqtt logs each dropped client as an error
    when_stdin_closes(lambda: os._exit(0))  # it keeps nothing worth a slow goodbye
    try:
        asyncio.run(serve(int(sys.argv[1])))
    except (BrokerError, KeyboardInterrupt):
        sys.exit(1)  # most likely the port was taken, and `play` will try another
