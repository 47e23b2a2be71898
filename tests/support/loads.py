"""Gets current flowing in any load, as a host and a player would, on either kind of table."""

import json
import time
from pathlib import Path

from propd.table import parse_table
from tests.support.live import LiveTable
from tests.support.programs import command, until
from tests.support.tables import started, table_text

ROOT = Path(__file__).parents[2]

# Between them, each kind of load is both on the header and on a board.
TABLES = {
    "reference": table_text(),
    "reference on boards": table_text(
        "table",
        *((f'pin = "GPIO{n}"', f'board = "cabinet", pin = "GP{n - 13}"') for n in range(17, 25)),
    ),
    "bows": table_text("bows"),
    "mines": table_text("mines"),
    "credit": table_text("claw-credit"),
    "credit on a board": table_text(
        "claw-credit",
        ("[props.claw]", "[boards.cabinet]\n[props.claw]"),
        ('pin = "GPIO18"', 'board = "cabinet", pin = "GP0"'),
    ),
}


def rested_table(name="reference", seed=0):
    return started(TABLES[name], seed, 1.1)


def order_for(load):
    """The prop, verb and arguments of a permit that can drive this load."""
    match load.split("."):
        case ["jack", _]:
            return "jack", "crank", {"spring": True}
        case ["mines", section, hex, _]:
            return "mines", "probe", {"section": int(section), "hex": int(hex), "live": True}
        case ["claw", *_]:
            return "claw", "dig", {}
        case [bow, _]:
            return bow, "shoot", {}


class Player:
    """The two kinds of table differ only in how to wait and to look."""

    def grant(self, loads, **fields):
        """One permit for each prop. A coin goes in at once, so it is not waited for."""
        permits = {}
        for load in loads:
            prop, do, args = order_for(load)
            if prop not in permits:
                send = self.send if load == "claw.coin" else self.table.permit
                permits[prop] = send(prop, do, **args, **fields)
        return permits

    def switch_on(self, loads, ttl_s=30):
        """Returns the permits as the last load comes on. Name a short pulse last."""
        self.tidy(loads)
        mark = self.now
        permits = self.grant(loads, ttl_s=ttl_s)
        self.play(loads, mark)
        return permits

    def play(self, loads, mark):
        if claw := [load.split(".")[1:] for load in loads if load.startswith("claw.")]:
            self._play_claw(claw)
        for load in loads:
            self.trip(load)
            self.wait_for(lambda load=load: self.came_on(load, mark))

    def trip(self, load):
        prop, do, args = order_for(load)
        if do == "crank":
            self.gesture(prop, "turn", per_s=4)
        elif do == "probe":
            self.gesture(prop, "press", section=args["section"], hex=args["hex"])

    def tidy(self, loads):
        props = {load.split(".")[0] for load in loads}
        if "claw" in props:
            self.gesture("claw", "stick")
        if "jack" in props:
            self.wait(0.1)  # a lid that was let go is still flying
            self.gesture("jack", "close")
            self.wait(0.1)
            self.wait_for(lambda: not self.state("jack")["needs"])

    def _play_claw(self, parts):
        if parts == [["coin"]]:
            return
        self.wait_for(lambda: self.state("claw")["phase"] == "steering")
        sides = {part[0]: part[-1] for part in parts}
        gantry = {axis: 1 for axis in "xy" if axis in sides}
        self.gesture("claw", "stick", **gantry)
        coming_back = any(sides[axis] == "reverse" for axis in gantry)
        if coming_back:
            self.wait(0.8)
        if "grip" in sides or "winch" in sides:
            self.gesture("claw", "drop")
            if sides.get("winch") == "reverse" or coming_back:
                phase = "carrying" if coming_back else "lifting"
                self.wait_for(lambda: self.state("claw")["phase"] == phase)
        elif coming_back:
            self.gesture("claw", "stick", **dict.fromkeys(gantry, -1))

    def came_on(self, load, mark):
        """It is on, or it is a pulse that may have come and gone unseen."""
        entries = self.currents(mark, load)
        is_pulse = load.endswith(("release", "trigger", "coin"))
        return entries and (entries[-1]["on"] or is_pulse)

    def currents(self, since, load=None):
        found = []
        for entry in reversed(self.trace):
            if entry["t"] < since:
                break
            if "on" in entry and load in (None, entry["line"]):
                found.append(entry)
        return found[::-1]

    def on_at(self, t):
        latest = {e["line"]: e["on"] for e in self.trace if "on" in e and e["t"] <= t}
        return {line for line, on in latest.items() if on}


class VirtualPlayer(Player):
    def __init__(self, table):
        self.table = table
        self.trace, self.send, self.state = table.trace, table.send, table.state
        self.wait, self.wait_for = table.wait, table.wait_for

    @property
    def now(self):
        return self.table.now

    def gesture(self, prop, do, **args):
        self.table.world.obey({"prop": prop, "do": do, **args})


class LivePlayer(Player):
    def __init__(self, launch, broker, folder, name="reference", without=()):
        def launch_without(argv):
            patched = command("tests.support.protections", ",".join(without), *argv[3:])
            return launch(patched if without else argv, cwd=ROOT)

        path = folder / "table.toml"
        path.write_text(TABLES[name])
        self.table = LiveTable(launch_without, broker, folder, path)
        self.props = list(parse_table(TABLES[name]).props)
        self._without = without
        self._trace, self._read = [], 0
        self.gesture, self.send, self.state = self.table.hand, self.table.send, self.table.state
        self.wait_until_whole()

    @property
    def now(self):
        return time.monotonic()

    @property
    def trace(self):
        with self.table.trace_file.open("rb") as file:
            file.seek(self._read)
            for line in file.read().split(b"\n")[:-1]:
                self._read += len(line) + 1
                self._trace.append(json.loads(line))
        return self._trace

    def wait(self, seconds):
        time.sleep(seconds)

    def wait_for(self, condition):
        until(condition, 10)

    def wait_for_rig(self):
        """Once the rig has answered, its trace holds all that happened before it was asked."""
        id = f"ping{self.now}"
        self.table.mqtt.publish("sim/cmd", {"id": id, "do": "weld", "welded": False})
        until(lambda: self.table.replies("sim", id))

    def wait_until_whole(self):
        until(lambda: not any(self.state(prop)["troubles"] for prop in self.props))

    def restart_daemon(self, *, crashable=False):
        daemon, boot = self.table.daemon, self.table.mqtt.latest("status")["boot"]
        module = ["propd"]
        if crashable or self._without:
            module = ["tests.support.protections", ",".join(self._without)]
        daemon.argv = command(*module, *self.table.daemon_args)
        daemon.restart()
        self.table.wait_online(not_boot=boot)
        self.wait_until_whole()
