"""What the targets share for reading their bytes as a script, a step to a line."""

import re
import zlib
from functools import cache

from propd.hal.stream import Closed, Heard, Opened, Stream
from propd.table import parse_table, shipped_table

MOST_STEPS = 60


def steps(data):
    """Each line's first word, and the rest of it."""
    return [line.partition(b" ")[::2] for line in data.split(b"\n")[:MOST_STEPS] if line]


def number(text, most):
    found = re.search(rb"[0-9]{1,9}", text)
    return min(int(found[0]), most) if found else 0


def one_of(names, word):
    """The name that the word is, or else some name, so that no line is wasted."""
    names, name = list(names), word.decode("latin-1")
    return name if name in names else names[sum(word) % len(names)]


@cache
def table_file(name):
    """A shipped table, with its tag reader fitted."""
    path = shipped_table(name)
    return parse_table(path.read_text().replace("# reader =", "reader ="), str(path))


def sealed(body):
    """A board's frame, made without the product's framer."""
    return b"$%s*%08x\n" % (body, zlib.crc32(body))


def sound_bodies(stream):
    frames = re.findall(rb"\$([^$\n]+)\*([0-9a-f]{8})\n", stream)
    return [body for body, crc in frames if int(crc, 16) == zlib.crc32(body)]


def held_bytes(deframer):
    return sum(len(value) for value in vars(deframer).values() if isinstance(value, bytes))


class ScriptedStream(Stream):
    """A serial port whose far end is the script. It opens again as soon as it is hung up."""

    def __init__(self):
        super().__init__()
        self.written = []

    def open(self):
        self._post(Opened())

    def write(self, data):
        self.written.append(data)

    def hang_up(self, why):
        self._events.clear()
        self._post(Closed())
        self._post(Opened())

    def close(self):
        pass

    def hear(self, data, t):
        self._post(Heard(data, t))

    def take(self):
        written, self.written = self.written, []
        return written
