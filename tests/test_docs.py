"""The manual's examples run, and its links lead somewhere."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from aiohttp import web

from tests.support.command import stdio_client, text_of
from tests.support.helpdesk import serve_helpdesk
from tests.support.markdown import blocks

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md")), *ROOT.glob("examples/*/README.md")]
EXAMPLES = {
    f"{page.name}-{number}": block.text
    for page in (ROOT / "README.md", ROOT / "docs" / "sdk.md", ROOT / "docs" / "recipes.md")
    for number, block in enumerate(blocks(page), 1)
    if block.language == "python" and "surefoot" in block.text
}


async def test_the_readmes_call_gets_the_reply_that_it_shows(tmp_path):
    call, reply, rehearsal, *_ = blocks(ROOT / "README.md")
    async with serve_helpdesk(tmp_path) as desk, stdio_client() as client:
        before = await desk.tickets()
        job = {"code": desk.moved(call.text)}
        assert text_of(await client.call_tool("browser_program", job | {"dry_run": True})).startswith(rehearsal.text)
        assert await desk.tickets() == before
        assert text_of(await client.call_tool("browser_program", job)) == reply.text
        assert await desk.tickets() == [
            ticket | {"status": "Closed"} if ticket["status"] == "Stale" else ticket for ticket in before
        ]


@pytest.mark.parametrize("name", EXAMPLES)
async def test_an_example_runs(site, name, tmp_path):
    site.route("/orders", lambda _: web.Response(text="Thank you"))
    shop = site.page(
        "<form method=post action=/orders><label>Email <input name=email></label><button>Place order</button>"
    )
    source = EXAMPLES[name].replace("https://shop.example", shop)
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", source, cwd=tmp_path)
    assert await process.wait() == 0
    assert [write.body for write in site.writes] == [
        f"email={who}%40example.com".encode() for who in ("ada", "bo") if f"{who}@example.com" in source
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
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
