"""Starts propd, mpf or mqtt-io on mock pins, with a switch on GPIO5 and a coil on GPIO17."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from string import Template

from benchmarks.listener import Listener
from benchmarks.stage import KEPT, ROOT, Stage, running
from propd.wire.ports import free_port

SWITCH, COIL = "GPIO5", "GPIO17"
JACKS = ROOT / "benchmarks" / "table.toml"
PEERS = ROOT / "benchmarks" / "peers"


class Contestant:
    def __init__(self, process: "subprocess.Popen[str]", began_at: float, log: Path) -> None:
        assert process.stdin and process.stdout
        self.pid = process.pid
        self.began_at = began_at
        self._orders, self._answers, self._log = process.stdin, process.stdout, log

    def order(self, verb: str, pin: str) -> None:
        self._orders.write(f"{verb} {pin}\n")

    def changes(self, pin: str) -> list[float]:
        """When a pin has changed since it was watched, by `time.monotonic`."""
        self.order("tell", pin)
        return [float(t) for t in self.says("told").split()[1:]]

    def says(self, start: str) -> str:
        for line in self._answers:
            if line.startswith(start):
                return str(line)
        raise RuntimeError(f"it ended without saying {start!r}:\n{self._log.read_text()[-2000:]}")


@contextmanager
def started(stage: Stage, name: str, argv: Sequence[object]) -> Iterator[Contestant]:
    log, began_at = stage.folder / f"{name}.log", time.monotonic()
    with running(argv, log, {"PYTHONPATH": str(ROOT)}) as process:
        yield Contestant(process, began_at, log)


@contextmanager
def propd(
    stage: Stage, table: Path = JACKS, *flags: object, table_id: str = "table1"
) -> Iterator[Contestant]:
    folder = Path(tempfile.mkdtemp(dir=stage.folder))
    file = folder / "table.toml"
    file.write_text(table.read_text().replace('id = "table1"', f'id = "{table_id}"'))
    command = [sys.executable, "-m", "benchmarks.inside.run_propd", "run", "--table", file]
    argv = [*command, "--broker", stage.broker, "--run-dir", folder, *flags]
    with started(stage, "propd", argv) as daemon:
        daemon.says("ready")
        yield daemon


@contextmanager
def mpf(stage: Stage, *, on_pins: bool = True) -> Iterator[Contestant]:
    code = "OnMockPins" if on_pins else "SayReady"
    machine = stage.folder / f"mpf-{code}"
    if not machine.exists():  # written once, so that mpf's cache of it stays good
        (machine / "config").mkdir(parents=True)
        (machine / "config" / "config.yaml").write_text(_config("mpf", code=code, port=free_port()))
    with started(stage, "mpf", [installed("mpf") / "mpf", "game", machine, "-t", "-b"]) as peer:
        peer.says("ready")
        yield peer


@contextmanager
def mqtt_io(stage: Stage) -> Iterator[Contestant]:
    config = stage.folder / "mqtt-io.yaml"
    config.write_text(_config("mqtt-io", port=stage.port))
    argv = [installed("mqtt-io") / "python", "-m", "benchmarks.inside.run_mqtt_io", config]
    with Listener(stage, "mqtt-io/", "status") as status, started(stage, "mqtt-io", argv) as peer:
        status.wait(lambda heard: heard.payload == b"running" and not heard.retained, 60)
        yield peer


def installed(peer: str) -> Path:
    """The programs of a peer's own virtual environment, which is made if need be."""
    wanted, folder = PEERS / f"{peer}.txt", KEPT / peer
    record = folder / "installed.txt"
    if not record.exists() or record.read_text() != wanted.read_text():
        print(f"Installing {peer}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        pip = [str(folder / "bin" / "python"), "-m", "pip", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--quiet", "-r", wanted], check=True)
        record.write_text(wanted.read_text())
    return folder / "bin"


def _config(peer: str, **values: object) -> str:
    return Template((PEERS / f"{peer}.yaml").read_text()).substitute(values)
