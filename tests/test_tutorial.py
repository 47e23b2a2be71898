"""The manual keeps to the code. `test_install.py` runs the tutorial's commands."""

import re
from textwrap import indent

from propd.testing import Tabletop
from tests.support.tutorial import EXAMPLE, ROOT, TEXT, blocks, commands


def test_every_excerpt_is_in_the_file_that_it_names():
    assert 2 * len(blocks()) == TEXT.count("```")
    for link, kind, text in blocks():
        if kind != "sh":
            file = re.fullmatch(r"\[`(.*)`\]\(\.\./examples/toaster/\1\)", link)[1]
            source = (EXAMPLE / file).read_text(encoding="utf-8")
            source, text = (
                re.sub("\n+", "\n", each) for each in (source, text)
            )  # ruff spaces them
            assert any(indent(text, " " * depth) in source for depth in (0, 4, 6)), link


def test_the_workflow_tests_with_the_tutorials_commands():
    workflow = (EXAMPLE / ".github/workflows/test.yml").read_text()
    steps = re.findall(r"- run: ((?:propd|pytest).*)", workflow)
    assert steps and set(steps) <= set(commands())


def test_the_reference_names_all_that_the_fixture_can_do():
    reference = (ROOT / "docs" / "testing.md").read_text(encoding="utf-8")
    names = [name for name in vars(Tabletop) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"`(table\.)?{name}[`(]", reference)] == []
