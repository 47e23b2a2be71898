from springtable.bridge.watch import MOST_NAMES, Watch

STATE = b'{"kind": "jack", "phase": "idle", "sensors": {}}'


def test_a_flood_of_new_names_does_not_fill_the_hosts_memory():
    watch = Watch()
    watch.hear("status", b'{"online": true}', False, 0)
    for n in range(2 * MOST_NAMES):
        watch.hear(f"prop{n}/state", STATE, False, 0)
    watch.hear("jack/state", STATE, False, 0)
    for n in range(2 * MOST_NAMES):
        watch.hear("jack/event", b'{"event": "%d"}' % n, False, 0)
    sights = watch.sights(0)
    assert len(sights) == len(sights["jack"].events) == MOST_NAMES
