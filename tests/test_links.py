"""Every link, picture and anchor in the Markdown files leads somewhere."""

import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from tests.support.manual import PAGES, ROOT, tokens


def anchors(page):
    """As GitHub makes them."""
    seen = Counter()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            words = "".join(token.content for token in heading.children)
            slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            yield f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1


def dead_links(page):
    for link in filter(None, (t.attrGet("href") or t.attrGet("src") for t in tokens(page))):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = (page.parent / unquote(url.path)).resolve() if url.path else page
        anchor = unquote(url.fragment)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_leads_somewhere():
    assert {ROOT / "README.md", ROOT / "docs/props/jack.md"} < set(PAGES)
    dead = [f"{page.relative_to(ROOT)}: {link}" for page in PAGES for link in dead_links(page)]
    assert dead == []


def test_a_dead_link_is_found_wherever_it_stands(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A café's `day`\n\n[a](#a-cafés-day) [b](page.md#night) ![c](c.png)\n\n"
        "```\n# night\n[d](d.md)\n```\n\n| x |\n|---|\n| [e](e.md) |\n",
        encoding="utf-8",
    )
    assert list(dead_links(page)) == ["page.md#night", "c.png", "e.md"]
