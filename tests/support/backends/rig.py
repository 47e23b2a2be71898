import json
import time

from propd.hal.rig import RigPort
from propd.table import load_table, shipped_table
from propd.wire.ports import free_port
from tests.support.backends import Bench
from tests.support.live import Listener
from tests.support.programs import command

REALTIME = True


class RigBench(Bench):
    now = staticmethod(time.monotonic)

    def __init__(self, port, mqtt, trace):
        super().__init__(
            RigPort(load_table(shipped_table("bench")).lines_on(None), "127.0.0.1", port)
        )
        self._mqtt = mqtt
        self._trace = trace

    def set_switch(self, high):
        self._mqtt.publish("sim/cmd", {"do": "set", "line": self.switch.name, "level": high})

    def coil_history(self):
        entries = map(json.loads, self._trace.read_text().split("\n")[:-1])
        return [entry["on"] for entry in entries if "on" in entry]


def fixture(request):
    launch, broker, folder = map(request.getfixturevalue, ("launch", "mosquitto", "tmp_path"))
    port, trace = free_port(), folder / "trace.jsonl"
    where = ["--broker", broker.url, "--port", port, "--trace", trace]
    launch(command("propd", "sim", "--table", shipped_table("bench"), *where)).ready()
    mqtt = Listener(broker.port)
    request.addfinalizer(mqtt.close)
    return RigBench(port, mqtt, trace)
