"""A question file's bytes as text."""

import codecs
import re

from springtable.decks.questions import UNDECODED, DeckError

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What other code pages look like as Windows-1252: signs inside words, or words of accents alone.
_GARBLED = re.compile(
    "[a-z][\u0160\u0152\u017d\u0178\u0192\u02c6\u2021\u2030\xc0-\xd6\xd8-\xde]"
    "|[A-Za-z][\u201a\u201e\u2020\xa1-\xac\xaf\xb1\xb3\xb9\xbf][a-z]|[\xc0-\xff]{4}"
)


def decode(name: str, data: bytes, encoding: str | None) -> str:
    encoding = next((named for bom, named in _BOMS.items() if data.startswith(bom)), encoding)
    if not encoding and (start := data[:400]).count(0) > len(start) // 4:
        encoding = "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    try:
        text = data.decode(encoding or "utf-8", "replace" if encoding else "strict")
    except UnicodeError:
        text = "".join(map(_decode_line, data.removeprefix(codecs.BOM_UTF8).splitlines(True)))
    except (LookupError, ValueError):
        raise DeckError(f"There is no encoding {encoding!r}. Try cp1250 or mac-roman.") from None
    if text.rstrip("\0").count("\0") > 1 + len(text) // 1000:  # a stray one is tidied away
        raise DeckError(f"{name} is neither text nor an xlsx workbook.")
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\0")
    return re.sub(r"(?m)^```\w*$", "", text)  # the fences round text pasted from Markdown


def _decode_line(line: bytes) -> str:
    """OpenTriviaQA mixes UTF-8 and Windows-1252 within a file."""
    try:
        return line.decode()
    except UnicodeDecodeError:
        return _GARBLED.sub(UNDECODED, line.decode("cp1252", "replace"))
