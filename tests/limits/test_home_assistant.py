"""What a host announces of a daemon with too many props, through the broker inside `play`."""

import json
from collections import Counter
from contextlib import closing

import pytest

from tests.limits.publisher import Publisher
from tests.support.live import Listener
from tests.support.programs import until

pytestmark = [pytest.mark.whole, pytest.mark.soak]

CONFIG = "homeassistant/device/springtable_table1/config"
OWN_ENTITIES = 3  # a prop's phase, needs and fault


@pytest.mark.parametrize(("props", "sensors"), [(24, 10), (25, 11), (250, 1000)])
def test_props_and_sensors(start_host, props, sensors):
    host = start_host("--home-assistant", broker="amqtt")
    names = [f"{n:p>32}" for n in range(props)]
    readings = {"s" * 33: True} | {f"{n:s>32}": True for n in range(sensors)}
    state = json.dumps({"kind": "jack", "phase": "idle", "sensors": readings}).encode()
    status = json.dumps({"online": True, "boot": "b", "props": ["p" * 33, *names]}).encode()

    def entities():
        daemon.publish("status", status)
        daemon.settle()
        configs = [message for message in listener.messages if message.topic == CONFIG]
        ids = json.loads(configs[-1].payload)["components"] if configs else ()
        assert not any("s" * 33 in id for id in ids)
        return Counter(id.split(".")[0] for id in ids if not id.startswith("table."))

    port = host.broker.port
    with closing(Listener(port)) as listener, closing(Publisher(port)) as daemon:
        listener._client.subscribe(CONFIG)
        until(lambda: host.site.get("/healthz").json()["broker"])
        for name in names:
            daemon.publish(f"{name}/state", state)
        until(lambda: entities() == dict.fromkeys(names[:24], OWN_ENTITIES + 10), 120)
