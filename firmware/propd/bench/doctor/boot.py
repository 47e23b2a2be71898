"""What config.txt does to the pins that the table file uses."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from propd.bench.doctor.machine import Finding, Machine
from propd.table import Line, Table

CHECK = "boot settings"
FOLDERS = ("/boot/firmware", "/boot")
INSTALLED = "/etc/springtable/install.json"
HEADER_PORTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")

# The filters that a model reads, by a pattern in its name. Any other filter is taken as not met.
_MODELS = {
    "pi0": r"Zero",
    "pi0w": r"Zero (2 )?W",
    "pi02": r"Zero 2",
    "pi1": r"Pi (Model|Compute Module Rev)",
    "pi2": r"Pi 2",
    "pi3": r"(Pi|Module) 3",
    "pi3+": r"3 (Model . )?Plus",
    "pi4": r"(Pi|Module) 4",
    "pi400": r"Pi 400",
    "pi5": r"(Pi|Module) 5",
    "pi500": r"Pi 500",
    **{f"cm{n}": rf"Module {n}" for n in (3, 4, 5)},
}
_INTERFACES = {
    "dtparam=i2c_arm": ("I2C", (2, 3)),
    "dtparam=spi": ("SPI", range(7, 12)),
    "dtparam=i2s": ("I2S", range(18, 22)),
    "dtparam=uart0": ("the serial port", (14, 15)),
    "enable_uart": ("the serial port", (14, 15)),
}
_ALIASES = {"i2c": "i2c_arm", "i2c1": "i2c_arm"}
# The pin that a common overlay takes, unless it is given another.
_OVERLAYS = {"w1-gpio": 4, "gpio-shutdown": 3, "gpio-fan": 12, "gpio-ir": 18, "pps-gpio": 18}
_OFF = ("off", "0", "no", "n", "false")
_ASPECTS = {"op": "mode", "ip": "mode", "dl": "level", "dh": "level"}
_ASPECTS |= {f"a{n}": "mode" for n in range(9)} | dict.fromkeys(("pu", "pd", "pn", "np"), "pull")


class Config:
    """The settings that this model ends up with. A later one wins."""

    def __init__(self, machine: Machine, file: Path) -> None:
        self.switches: dict[str, bool] = {}
        self.pins: dict[int, dict[str, str]] = defaultdict(dict)
        self.overlays: dict[int, str] = {}
        self._machine = machine
        self._folder = file.parent
        self._files: set[Path] = set()
        self._model_fits = self._others_fit = True
        self._read(file)

    def _read(self, file: Path) -> None:
        if file in self._files:
            return
        self._files.add(file)
        for line in map(str.strip, (self._machine.read(file) or "").splitlines()):
            if line.startswith("["):
                self._filter(line[1:].partition("]")[0])
            elif not (self._model_fits and self._others_fit):
                continue
            elif line.startswith("include "):
                self._read(self._folder / line.split()[1])
            else:
                key, _, value = line.partition("=")
                self._set(key, value.partition("#")[0].strip())

    def _filter(self, name: str) -> None:
        if name == "all":
            self._model_fits = self._others_fit = True
        elif name.startswith(("pi", "cm")):
            self._model_fits = bool(re.search(_MODELS.get(name, "$^"), self._machine.model or ""))
        else:
            self._others_fit = False

    def _set(self, key: str, value: str) -> None:
        if key == "dtparam":
            for name, _, state in (each.partition("=") for each in value.split(",")):
                self.switches[f"dtparam={_ALIASES.get(name, name)}"] = state not in _OFF
        elif key == "enable_uart" and not re.search(_MODELS["pi5"], self._machine.model or ""):
            self.switches[key] = value not in _OFF  # on a Pi 5 it is about the debug socket
        elif key == "dtoverlay":
            name = re.split("[,:]", value)[0]
            given = re.search(r"gpio_?pin=([0-9]{1,2})", value)
            if pin := int(given[1]) if given else _OVERLAYS.get(name):
                self.overlays[pin] = name
        elif key == "gpio":
            pins, _, words = value.partition("=")
            aspects = {_ASPECTS[word]: word for word in words.split(",") if word in _ASPECTS}
            for first, last in re.findall(r"([0-9]{1,2})(?:-([0-9]{1,2}))?", pins):
                for pin in range(int(first), int(last or first) + 1):
                    self.pins[pin] |= aspects


def boot_settings(machine: Machine, table: Table) -> Iterator[Finding]:
    files = [machine.path(f"{folder}/config.txt") for folder in FOLDERS]
    file = next((file for file in files if file.exists()), None)
    if not machine.model:
        yield Finding(CHECK, "skip", "this is not a Raspberry Pi")
    elif file is None or machine.read(file) is None:
        yield Finding(CHECK, "warn", "config.txt cannot be read", "Mount /boot/firmware.")
    else:
        config = Config(machine, file)
        pins = {line.pin_number: line for line in table.lines_on(None)}
        faults = [*_clashes(config, pins), *_levels(config, pins), *_console(machine, file, table)]
        then = "Then reboot."
        if machine.path(INSTALLED).exists():
            then += " After a new table file, `sudo springtable-setup configure` adds its settings."
        for fault in faults:
            yield fault._replace(mend=f"In {machine.shown(file.parent)}/{fault.mend}\n{then}")
        if not faults:
            yield Finding(CHECK, "ok", f"{machine.shown(file)} suits the table file")


def _add(line: str) -> str:
    return f"config.txt, end with an [all] section that has: {line}"


def _clashes(config: Config, pins: dict[int, Line]) -> Iterator[Finding]:
    for key, (interface, used) in _INTERFACES.items():
        if config.switches.get(key) and (lines := [pins[n] for n in used if n in pins]):
            text = f"{interface} is on, and takes {lines[0].pin} from {lines[0].name}"
            yield Finding(CHECK, "FAIL", text, _add(f"{key}={'off' if '=' in key else 0}"))
    for pin, overlay in config.overlays.items():
        if pin in pins:
            text = f"the overlay {overlay} takes GPIO{pin} from {pins[pin].name}"
            yield Finding(CHECK, "FAIL", text, f"config.txt, remove dtoverlay={overlay}.")


def _levels(config: Config, pins: dict[int, Line]) -> Iterator[Finding]:
    outputs = sorted(n for n, line in pins.items() if line.is_output)
    lower = _add(f"gpio={','.join(map(str, outputs))}=op,dl,pd")
    high = [pins[n].name for n in outputs if {"dh", "pu"} & set(config.pins[n].values())]
    loose = [pins[n].name for n in outputs if set(config.pins[n].values()) != {"op", "dl", "pd"}]
    if high:
        yield Finding(CHECK, "FAIL", f"{', '.join(high)} would be on while the Pi boots", lower)
    elif loose:
        yield Finding(CHECK, "warn", f"nothing holds {', '.join(loose)} low at boot", lower)
    for n, line in pins.items():
        if not line.is_output and config.pins[n].get("mode", "ip") != "ip":
            text = f"{line.pin} is not an input at boot, and the switch {line.name} could short it"
            yield Finding(CHECK, "FAIL", text, f"config.txt, take {n} out of its gpio= line.")
    if outputs and not config.switches.get("dtparam=strict_gpiod"):
        text = "a pin will keep its level if the daemon is killed"
        yield Finding(CHECK, "warn", text, _add("dtparam=strict_gpiod"))


def _console(machine: Machine, file: Path, table: Table) -> Iterator[Finding]:
    users = [x.name for x in table.readers if x.port in HEADER_PORTS]
    users += [f"board {name}" for name, x in table.boards.items() if x.port in HEADER_PORTS]
    cmdline = machine.read(file.with_name("cmdline.txt")) or ""
    if users and (console := re.search(r"\bconsole=(serial0|ttyAMA0|ttyS0)\S*", cmdline)):
        text = f"the serial console shares its port with {users[0]}"
        yield Finding(CHECK, "FAIL", text, f"cmdline.txt, remove {console[0]}.")
