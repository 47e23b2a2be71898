"""The project's Markdown files, parsed."""

from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]

# Not every folder is searched to its depth, since a virtual environment may lie in one.
PLACES = ("*.md", "[a-z]*/*.md", "docs/**/*.md", "hardware/**/*.md", "examples/*/*.md")
PAGES = sorted({page for place in PLACES for page in ROOT.glob(place)})


@cache
def tokens(page):
    """Each block's, followed by those within it."""
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]
