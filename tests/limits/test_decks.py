"""Question files. A file of 50 MB or less can still describe more than a Pi can hold."""

import json
import zipfile

import pytest

from tests.limits.caps import HOST_MIB, LARGE_FILE_MIB, sparse, written
from tests.limits.sheets import HEADINGS, row, trivia, understated, workbook

pytestmark = pytest.mark.xdist_group("capped")

MB = 10**6
TYPES = "[Content_Types].xml"
soak = pytest.mark.soak


def case(name, make, why, *marks):
    return pytest.param(make, why, id=name, marks=marks)


def holding(data):
    return lambda path: written(path, data())


def refuses(capped, folder, make, why, **caps):
    """And the good file that is given with it is not imported either."""
    good = written(folder / "good.csv", HEADINGS + "Who?,Me\n")
    make(path := folder / "deck")
    ending = capped("springtable", "deck", "import", good, path, "--data", folder / "data", **caps)
    path.unlink()
    assert ending.is_refusal(path, why, "Nothing was imported")
    assert not (folder / "data").exists()


@pytest.mark.parametrize(
    ("make", "why"),
    [
        case("a byte over", lambda path: sparse(path, 50 * MB + 1), "over 50 MB"),
        case("100 GB", lambda path: sparse(path, 10**11), "over 50 MB"),
        case("endless", lambda path: path.symlink_to("/dev/zero"), "over 50 MB"),
        case(
            "unpacks large",
            holding(lambda: workbook([b" " * MB] * 50)),
            "50 MB when unpacked",
            soak,
        ),
        case("hides 300 MB", holding(lambda: understated(TYPES, 300 * MB)), "cut short", soak),
        case(
            "bzip2",
            holding(lambda: understated(TYPES, 10 * MB, zipfile.ZIP_BZIP2)),
            "cut short",
            soak,
        ),
        case("row 10^12", holding(lambda: workbook([row(10**12, "Q", "A")])), "too large", soak),
        case("deep JSON", holding(lambda: '{"a":' * 100_000), "nested too deeply"),
        case("blank lines", holding(lambda: HEADINGS + "\n" * 49 * MB), "lines", soak),
        case("commas", holding(lambda: HEADINGS + "," * 49 * MB), "cells", soak),
        case("empty objects", holding(lambda: "[" + "{}," * 16 * MB + "{}]"), "values", soak),
        case(
            "headings on row 101",
            holding(lambda: "x\n" * 100 + HEADINGS + "Q,A\n"),
            "headings",
            soak,
        ),
    ],
)
def test_a_file_is_refused_before_it_fills_memory(capped, tmp_path, make, why):
    refuses(capped, tmp_path, make, why, cap_mib=HOST_MIB)


@soak
@pytest.mark.parametrize(
    ("make", "why"),
    [
        case("tiny rows", holding(lambda: HEADINGS + "Q,A\n" * 2_900_000), "rows"),
        case("tiny blocks", holding(lambda: "^\n" + "#Q\n" * 2_900_000), "questions"),
        case(
            "a cell in the last column",
            holding(lambda: workbook(row(n, "Q", "A", far="XFD") for n in range(2, 1000))),
            "too large",
        ),
        case("one endless row", holding(lambda: workbook([b"<row>", b"<c/>" * 12 * MB])), "cells"),
        case("deep XML", holding(lambda: workbook([b"<a>" * 16 * MB])), "cells"),
        case("stray bytes", holding(lambda: b"\xff" + b"a\n" * 24 * MB), "lines"),
    ],
)
def test_a_file_of_too_many_parts_is_refused(capped, tmp_path, make, why):
    refuses(capped, tmp_path, make, why, cap_mib=LARGE_FILE_MIB, cpu_s=120)


@soak
def test_a_file_of_50_mb_is_imported(capped, tmp_path):
    text, count = trivia(50 * MB)
    argv = ["deck", "import", written(tmp_path / "big.txt", text), "--data", tmp_path]
    ending = capped("springtable", *argv, cap_mib=LARGE_FILE_MIB, cpu_s=300)
    assert f"Added {count:,} questions" in ending.said


@soak
def test_a_file_that_outgrows_memory_is_refused(capped, tmp_path):
    path = written(tmp_path / "big.txt", trivia(50 * MB)[0])
    argv = ["deck", "import", path, "--data", tmp_path / "data"]
    ending = capped("springtable", *argv, cap_mib=HOST_MIB, cpu_s=300)
    assert ending.is_refusal("too little memory", "Nothing was imported")


@soak
def test_a_sheet_that_only_claims_to_be_vast_is_read(capped, tmp_path):
    claim = b'<dimension ref="A1:ZZZ1048576"/>'
    path = written(tmp_path / "vast.xlsx", workbook([row(2, "Who?", "Me")], before=claim))
    assert "Found 1 question " in capped("springtable", "deck", "check", path).said


@soak
def test_headings_may_be_on_row_100(capped, tmp_path):
    path = written(tmp_path / "late.csv", "x\n" * 99 + HEADINGS + "Who?,Me\n")
    assert "Found 1 question " in capped("springtable", "deck", "check", path).said


def card(kind, question="Who?", right=("Me",), wrong=()):
    headings = [
        f"{side} {n}"
        for side, cells in [("Right", right), ("Wrong", wrong)]
        for n in range(1, len(cells) + 1)
    ]
    rows = [
        ["Kind", "Card", "Difficulty", "Question", *headings],
        [kind, "", "", question, *right, *wrong],
    ]
    return "".join(",".join(cells) + "\n" for cells in rows)


def names(count):
    return [f"name {n}" for n in range(count)]


CARDS = {
    "question": (lambda n: card("open", question="q" * n), 700),
    "answer": (lambda n: card("open", right=["a" * n]), 120),
    "list": (lambda n: card("list", right=names(n)), 60),
    "wrong answers": (lambda n: card("choice", wrong=names(n)), 5),
}


@soak
@pytest.mark.parametrize("part", CARDS)
def test_a_card_past_a_limit_is_skipped_by_its_line(capped, tmp_path, part):
    text, most = CARDS[part]

    def check(size):
        return capped("springtable", "deck", "check", "--json", written(path, text(size)))

    path = tmp_path / "card.csv"
    assert check(most).code == 0
    for size in (most + 1, most * 100):
        (skip,) = json.loads(check(size).said.splitlines()[-1])["skipped"]
        assert skip["where"] == f"{path}, line 2"
        assert str(most) in skip["why"]
