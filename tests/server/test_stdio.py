"""The server over stdio, through the official Python client, in both eras of the protocol."""

import asyncio
import base64
import io

import pytest
from PIL import Image

from tests.support.command import kept_open, stdio_client, text_of
from tests.support.waiting import until


@pytest.fixture(scope="module", params=["auto", "legacy"])
async def client(request):
    async with kept_open(stdio_client(mode=request.param)) as connected:
        assert (connected.protocol_version >= "2026-07-28") == (request.param == "auto")
        yield connected


async def call(client, tool, /, **arguments):
    result = await client.call_tool(f"browser_{tool}", arguments)
    assert not result.is_error, text_of(result)
    assert result.structured_content is None
    return result


async def test_instructions_and_annotations_arrive(client):
    assert "browser_program" in client.instructions[:512]
    assert len(client.instructions) <= 2048
    read_only = {tool.name: tool.annotations.read_only_hint for tool in (await client.list_tools()).tools}
    assert all(read_only[f"browser_{name}"] for name in ("observe", "read", "verify", "screenshot"))
    assert not any(read_only[f"browser_{name}"] for name in ("navigate", "act", "tabs"))


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("browser_act", {"steps": [{"op": "clik", "target": "Go"}]}, "Did you mean click?"),
        ("browser_navigate", {"url": "http://127.0.0.1/", "go": "back"}, "either url or go"),
        ("browser_navigate", {"url": "javascript:alert(1)"}, "javascript"),
        ("browser_observe", {"budget": "plenty"}, "budget"),
        ("browser_fly", {}, "browser_navigate"),
    ],
)
async def test_a_bad_call_is_a_short_reply_and_not_a_protocol_error(client, tool, arguments, cause):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    assert cause in text_of(result)
    assert len(text_of(result)) < 400


async def test_a_cancelled_call_reports_progress_until_then_and_sends_no_later_step(client, site):
    buttons = "".join(f"<button onclick=hit('{name}')>{name}</button>" for name in ("first", "second", "third"))
    await call(client, "navigate", url=site.page(buttons))
    progress = []

    async def on_progress(done, total, message):
        progress.append(message)

    steps = [{"op": "click", "target": "first"}, {"op": "wait", "ms": 15_000}, {"op": "click", "target": "second"}]
    calling = asyncio.create_task(client.call_tool("browser_act", {"steps": steps}, progress_callback=on_progress))
    await until(lambda: site.hits and progress)
    calling.cancel()
    await asyncio.wait([calling])

    # Calls on a tab run in order, so had the batch gone on, its last step would come before this one.
    await call(client, "act", steps=[{"op": "click", "target": "third"}])
    assert site.hits == ["first", "third"]
    assert progress[0] == "Waiting for the page"


async def test_two_callers_on_one_connection_never_cross(client, site):
    async def caller(name, colour):
        html = f"<body bgcolor={colour}><label>Note <input id=note></label>"
        html += f"<button onclick=\"hit('{name}:' + note.value)\">Send</button>"
        view = text_of(await call(client, "navigate", url=site.page(html), new="tab"))
        tab = view.split(" | ")[2].split()[0]
        for turn in range(2):
            await call(client, "act", tab=tab, steps=[{"op": "fill", "target": "Note", "text": f"{name}{turn}"}])
            await call(client, "tabs", action="switch", tab=tab)
            await call(client, "act", tab=tab, steps=[{"op": "click", "target": "Send"}])
        image = (await call(client, "screenshot", tab=tab)).content[1]
        assert image.mime_type == "image/jpeg"
        pixel = Image.open(io.BytesIO(base64.b64decode(image.data))).getpixel((700, 500))
        return pixel.index(max(pixel))

    assert await asyncio.gather(caller("a", "red"), caller("b", "blue")) == [0, 2]
    assert sorted(site.hits) == ["a:a0", "a:a1", "b:b0", "b:b1"]


async def test_a_long_program_pauses_for_the_client_and_goes_on(site):
    url = site.page("<button onclick=hit(++window.n)>Add</button><script>n = 0</script>")
    async with stdio_client("--tools", "lean", "--pause-after", 0.001) as lean:
        replies = [await call(lean, "program", code=f"open({url!r})\nfor _ in range(3): click('Add')\nprint('end')")]
        while text_of(replies[-1]).startswith("Paused"):
            replies.append(await call(lean, "program"))
    assert len(replies) > 2 and text_of(replies[-1]).endswith("end") and site.hits == ["1", "2", "3"]
