"""The PN532's frames and its driver, reading a chip that may say anything.

The bytes are records: an action, a length and that many bytes.
"""

from pathlib import Path

from propd.hal.pn532 import Pn532
from propd.hal.tag_names import TagNames
from tests.fuzz.scripts import MOST_STEPS, ScriptedStream, held_bytes

COVERS = ["propd.hal.pn532", "propd.hal.pn532_frames"]
WORDS = [b"\x00\xff", b"\x00\x00\xff\x00\xff\x00", b"\xd5\x4b", b"\x01\x00\x04\x08\x04abcd"]

RAW, FRAMED, ANSWER, WAIT, START, STOP, UNPLUG = ACTIONS = range(7)
LONGEST_FRAME = 261
ONE_TAG = bytes.fromhex("01 01 0004 08 04 deadbeef")
TWO_TAGS = bytes.fromhex("02 01 0344 20 04 08112233 067577810280 02 0044 00 07 04a1b2c3d4e580")
COMMANDS = {bytes.fromhex(data) for data in ("1401", "3205ff0102", "320100", "4a0200")}


def framed(data):
    body = b"\xd5" + data[:254]
    return bytes([0, 0, 0xFF, len(body), -len(body) & 0xFF, *body, -sum(body) & 0xFF, 0])


def seeds():
    def script(*records):
        return b"".join(bytes([action, len(data)]) + data for action, data in records)

    ready = [(ANSWER, b"")] * 3 + [(START, b"")]
    listing = framed(b"\x4b" + ONE_TAG)
    return [
        script(*ready, (ANSWER, ONE_TAG), (ANSWER, b""), (WAIT, b"."), (ANSWER, TWO_TAGS)),
        script(*ready, (RAW, b"\x00\xff\xf0\x10" + listing[:9]), (RAW, listing[9:]), (STOP, b"")),
        script(*ready, (FRAMED, b"\x4b\x00"), (WAIT, b"." * 9), (UNPLUG, b"")),
    ]


class NoNames(TagNames):
    def open(self):
        pass


class Bench:
    def __init__(self):
        self.now = 0.0
        self.stream = ScriptedStream()
        self.reader = Pn532(self.stream, NoNames(Path()))
        self.asked = 0  # the code of the last command
        self._heard = b""
        self.reader.open(lambda: None)
        self.poll()

    def hear(self, data):
        self._heard += data
        self.stream.hear(data, self.now)

    def answer(self, data):
        self.hear(framed(bytes([self.asked + 1]) + data))

    def poll(self):
        for _ in range(2):  # the second hears of any hanging up
            self.reader.poll(self.now)
        assert self.reader.deadline > self.now, "the loop would spin"
        assert held_bytes(self.reader._deframer) <= LONGEST_FRAME
        for written in self.stream.take():
            if command := written.partition(b"\xd4")[2][:-2]:
                assert command in COMMANDS  # so nothing is ever written to a tag
                self.asked = command[0]
        looks = self.reader.looks()
        for look in looks:
            assert any(_lists(listing, look) for listing in self._sound_listings())
        return looks

    def _sound_listings(self):
        heard = self._heard
        for at in range(4, len(heard)):
            if heard[at : at + 2] == b"\xd5\x4b":
                data = heard[at + 1 : at + heard[at - 2]]
                if framed(data)[1:-1] in heard:
                    yield data[1:]


def _lists(listing, look):
    uids = [bytes.fromhex(uid) for uid in look]
    are_there = all(len(uid) in (4, 7, 10) and bytes([len(uid)]) + uid in listing for uid in uids)
    return are_there and len(listing) > 0 and bool(listing[0]) <= len(uids) <= listing[0] <= 2


def check(data):
    bench = Bench()
    for _ in range(MOST_STEPS):
        if len(data) < 2:
            break
        action, payload, data = data[0] % len(ACTIONS), data[2 : 2 + data[1]], data[2 + data[1] :]
        if action in (RAW, FRAMED):
            bench.hear(framed(payload) if action == FRAMED else payload)
        elif action == ANSWER:
            bench.answer(payload)
        elif action == WAIT:
            for _ in payload[:10]:
                bench.now += 0.26
                bench.poll()
        elif action == START:
            bench.reader.start(bench.now)
        elif action == STOP:
            bench.reader.stop()
        else:
            bench.stream.hang_up("")
        bench.poll()

    # Whatever it has heard, it reads a tag from a sound chip.
    bench.reader.start(bench.now)
    for _ in range(30):
        bench.answer(ONE_TAG if bench.asked == 0x4A else b"")
        bench.now += 0.1
        if {"DEADBEEF"} in bench.poll():
            return
    raise AssertionError("the driver did not read a sound chip")
