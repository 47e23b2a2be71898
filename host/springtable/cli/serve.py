"""`play` and `host`."""

import asyncio
import gc
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from random import Random, SystemRandom
from typing import Annotated, NamedTuple

import typer
from platformdirs import user_data_path

from propd.cli.manners import fail, log_to_stderr, read_table
from propd.cli.options import BrokerOption, TableIdOption, parse_broker
from propd.systemd import Notifier
from propd.table import shipped_table
from propd.wire.broker import Broker
from springtable.cli.crew import CrewError, crew, is_free
from springtable.cli.integrations import integrations
from springtable.decks import Dealer
from springtable.house import House
from springtable.match import Journal, JournalError, Tempo
from springtable.records import keep_recent_log, start_table
from springtable.table import Table
from springtable.table.runtime import Runtime

WEB_PORT = 8000

TableFileOption = Annotated[
    Path | None,
    typer.Option("--table", metavar="FILE", help="A table file, instead of the reference table."),
]
OwnBrokerOption = Annotated[
    str | None,
    typer.Option("--broker", metavar="URL", help="Use this broker, not an embedded one."),
]
PortOption = Annotated[
    int | None,
    typer.Option(
        min=0, max=65535, help=f"The pages' port. {WEB_PORT} if that is free, by default."
    ),
]
BindOption = Annotated[
    str, typer.Option(metavar="ADDR", help="Where the pages listen. 127.0.0.1 shuts phones out.")
]
DataOption = Annotated[Path | None, typer.Option(metavar="DIR", help="The journal's folder.")]
PaceOption = Annotated[
    float,
    typer.Option(min=0, max=10, help="Scales pauses and bots' thinking time. 0 is no waiting."),
]
CafeOption = Annotated[
    bool,
    typer.Option("--cafe", help="Ask for a staff PIN at first, and open on the attract screen."),
]
HomeAssistantOption = Annotated[
    bool,
    typer.Option(
        "--home-assistant",
        envvar="SPRINGTABLE_HOME_ASSISTANT",
        help="Announce the table to Home Assistant, on the same broker.",
    ),
]
SeedOption = Annotated[int | None, typer.Option(hidden=True)]


class _How(NamedTuple):
    tempo: Tempo
    cafe: bool
    browse: bool
    home_assistant: bool


def play(
    table: TableFileOption = None,
    real: Annotated[bool, typer.Option("--real", help="Drive real pins, not the rig.")] = False,
    port: PortOption = None,
    bind: BindOption = "0.0.0.0",
    data: DataOption = None,
    broker: OwnBrokerOption = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    cafe: CafeOption = False,
    home_assistant: HomeAssistantOption = False,
    pace: PaceOption = 1,
    seed: SeedOption = None,
) -> None:
    """Run a whole table: broker, simulated props, daemon and host. Ctrl-C ends it."""
    table = table or shipped_table()
    table_id = read_table(table).id
    own_broker = parse_broker(broker) if broker else None
    with (
        plain_failures(),
        closing(Journal(folder := data_folder(data, table_id), or_stand_in=cafe)) as journal,
        _listen(bind, port, or_another=True) as listener,
        crew(table, own_broker, real=real) as used,
    ):
        typer.echo(f"Table {table_id} is on the broker at {used}.", err=True)
        how = _How(_tempo(pace, seed), cafe, browse=not no_browser, home_assistant=home_assistant)
        asyncio.run(_serve(journal, folder, used, table_id, listener, how))


def host(
    broker: BrokerOption,
    table_id: TableIdOption = "table1",
    port: PortOption = None,
    bind: BindOption = "0.0.0.0",
    data: DataOption = None,
    cafe: CafeOption = False,
    home_assistant: HomeAssistantOption = False,
    pace: PaceOption = 1,
    seed: SeedOption = None,
) -> None:
    """Run the host alone, for a daemon that is started some other way."""
    used = parse_broker(broker)
    with (
        plain_failures(),
        closing(Journal(folder := data_folder(data, table_id), or_stand_in=cafe)) as journal,
        _listen(bind, port, or_another=port is None) as listener,
    ):
        how = _How(_tempo(pace, seed), cafe, browse=False, home_assistant=home_assistant)
        asyncio.run(_serve(journal, folder, used, table_id, listener, how))


@contextmanager
def plain_failures(interrupted: int = 0) -> Iterator[None]:
    log_to_stderr("springtable")
    keep_recent_log()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # leave as tidily as on Ctrl-C
    try:
        yield
    except (CrewError, JournalError, ConnectionError) as error:
        fail(f"springtable: {error}")
    except KeyboardInterrupt:
        raise typer.Exit(interrupted) from None


def data_folder(data: Path | None, table_id: str) -> Path:
    return data or user_data_path("springtable", appauthor=False) / table_id


def _tempo(pace: float, seed: int | None) -> Tempo:
    """A seed fixes the dice for a test. It never touches keys, codes or permit ids."""
    return Tempo(SystemRandom() if seed is None else Random(seed), pace)


def _listen(bind: str, port: int | None, *, or_another: bool) -> socket.socket:
    family = socket.AF_INET6 if ":" in bind else socket.AF_INET
    wish = WEB_PORT if port is None else port
    if or_another and wish and not is_free(wish):
        typer.echo(f"Port {wish} cannot be had, so the pages are on another.", err=True)
        wish = 0
    try:
        return socket.create_server((bind, wish), family=family, dualstack_ipv6=bind == "::")
    except OSError as error:
        fail(f"springtable: cannot listen on {bind}, port {wish}: {error.strerror}.")


async def _serve(
    journal: Journal,
    folder: Path,
    broker: Broker,
    table_id: str,
    listener: socket.socket,
    how: _How,
) -> None:
    # These take a moment to import, and the other commands have no use for them.
    import uvicorn

    from springtable.web.address import WILDCARDS, origin
    from springtable.web.app import Site
    from springtable.web.limits import MAX_HEADERS, counted_protocol
    from springtable.web.requests import MAX_REQUEST

    parts = (how.tempo.pace, Dealer(folder), House(folder), _boot_id())
    table = start_table(journal, lambda: Table(journal, SystemRandom(), time.monotonic(), *parts))
    table.tempo = how.tempo
    bind, port = listener.getsockname()[:2]
    with (
        closing(Runtime(table, broker, table_id)) as runtime,
        integrations(runtime, broker, table_id, folder, home_assistant=how.home_assistant),
    ):
        await runtime.until(lambda: not table.bridge.is_listening(time.monotonic()))
        site = Site(runtime, bind, port, cafe=how.cafe)
        config = uvicorn.Config(
            site.app,
            http=counted_protocol(),
            h11_max_incomplete_event_size=MAX_HEADERS,
            server_header=False,
            log_level="warning",
            lifespan="off",
            proxy_headers=False,
            ws_max_size=MAX_REQUEST,
            timeout_graceful_shutdown=1,
        )
        server = uvicorn.Server(config)
        runtime.crashed.add_done_callback(lambda _: setattr(server, "should_exit", True))
        here = origin("127.0.0.1" if bind in WILDCARDS else bind, port)
        link = f"{here}/?key={table.party.kiosk_key}"
        gc.freeze()  # or a full collection walks all that has been imported, and holds up a move
        # The socket is already listening, so a browser that is quick off the mark just waits.
        print(f"ready {link}", flush=True)
        runtime.companions.append(partial(_vouch, Notifier(), runtime))
        runtime.step()
        if how.browse and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        with site.console.archive.running(runtime.step):
            await server.serve([listener])
        if runtime.crashed.done():
            runtime.crashed.result()


def _vouch(systemd: Notifier, runtime: Runtime, now: float) -> float:
    """Called after each of the table's steps, so the watchdog bites if they stop."""
    systemd.alive(runtime.table.trouble or "Serving the table", now)
    return systemd.deadline


def _boot_id() -> str | None:
    """It differs after a power cut. Only Linux has one."""
    if given := os.environ.get("SPRINGTABLE_BOOT_ID"):
        return given
    try:
        return Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
    except OSError:
        return None


def _has_desktop() -> bool:
    """Without one, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
