"""The manual's examples run, and its links lead somewhere."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from aiohttp import web

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.name}-{number}": source
    for page in (ROOT / "README.md", ROOT / "docs" / "sdk.md")
    for number, source in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL), 1)
}


@pytest.mark.parametrize("name", EXAMPLES)
async def test_an_example_runs(site, name):
    site.route("/orders", lambda _: web.Response(text="Thank you"))
    shop = site.page(
        "<form method=post action=/orders><label>Email <input name=email></label><button>Place order</button>"
    )
    source = EXAMPLES[name].replace("https://shop.example", shop)
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", source)
    assert await process.wait() == 0
    assert [write.body for write in site.writes] == [
        f"email={who}%40example.com".encode() for who in ("ada", "bo") if f"{who}@example.com" in source
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                path,
                anchor,
            )
