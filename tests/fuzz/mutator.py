"""Changes whole numbers, words, values and lines, since a flipped bit seldom gets past a parser."""

import re
from random import Random

NUMBERS = [
    *b"0 1 2 7 8 -1 -0 01 +1 1_0 0.5 19 22 64 65 255 1000 1001 1e-300 1e300 1e999 nan inf".split(),
    *(b"%d" % n for n in (2**31, 2**63, 2**64, -(2**63) - 1, 10**30, 10**400)),
]
VALUES = [
    *rb'null true false [] {} [[]] [{}] [null] [1,"a"] {"a":[]} "" "\u0000" "\ud800"'.split(),
    *rb'"<fuzz>" "#" "a/+" "\u202e" "\n" "-1"'.split(),
    b'"%s"' % (b"x" * 300),
    b"[" * 400 + b"]" * 400,
    *NUMBERS,
]
NUMBER = re.compile(rb"-?[0-9]+(?:\.[0-9]+)?")
WORD = re.compile(rb"[A-Za-z_][\w.]*")
VALUE = re.compile(rb'(?<=[:=,\[]) ?(?:"[^"\n]*"(?!:)|[\w.+-]+|\[[^][\n]*\]|\{[^{}\n]*\})')
LINE = re.compile(rb"[^\n]*\n")
GAP = re.compile(rb"\b|$", re.MULTILINE)


class Mutator:
    def __init__(self, seeds, words, mutate_bytes):
        text = b"\n".join(seeds) + b"\n"
        lines = sorted({*LINE.findall(text)})
        self._mutate_bytes = mutate_bytes
        self._swaps = [
            (NUMBER, NUMBERS),
            (WORD, sorted({*WORD.findall(text), *words}) or [b"x"]),
            (VALUE, VALUES),
            (VALUE, sorted({*VALUE.findall(text)}) or VALUES),
            (LINE, [b"", *lines]),
            (re.compile(rb"^", re.MULTILINE), lines),
            *([(GAP, list(words))] if words else []),
        ]

    def __call__(self, data, max_size, seed):
        rng = Random(seed)
        pattern, choices = rng.choice(self._swaps)
        places = list(pattern.finditer(data))
        if not places or rng.random() < 0.3:
            return self._mutate_bytes(data, max_size)
        start, end = rng.choice(places).span()
        return (data[:start] + rng.choice(choices) + data[end:])[:max_size]
