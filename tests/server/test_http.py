"""Streamable HTTP: who gets in, and that one client cannot reach another's browser."""

import asyncio
import socket
from contextlib import asynccontextmanager, suppress

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from surefoot.errors import InputError
from surefoot.server.http import serve_http
from surefoot.server.tokens import read_tokens
from surefoot.settings import Settings
from tests.support.command import start, text_of
from tests.support.waiting import until

HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@asynccontextmanager
async def connect(url, token, mode):
    async with (
        httpx2.AsyncClient(headers=bearer(token), timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


async def post(url, message, headers):
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        return await http.post(url, json=message, headers={"Accept": "application/json, text/event-stream"} | headers)


async def test_each_token_has_its_own_tabs_cookies_and_files(served, site):
    page = site.page(
        "<script>document.write('Cookie: ' + (document.cookie || 'none')); document.cookie = 'who=ada'</script>"
    )
    file = site.page("<a download=note.txt href='data:,hello'>Save</a>")
    async with (
        connect(served.url, served.tokens["ada"], "auto") as ada,
        connect(served.url, served.tokens["bob"], "legacy") as bob,
    ):
        await ada.call_tool("browser_navigate", {"url": page})
        view = text_of(await ada.call_tool("browser_navigate", {"url": page, "new": "tab"}))
        assert "who=ada" in view
        assert (await bob.call_tool("browser_observe", {"tab": view.split(" | ")[2].split()[0]})).is_error
        assert page not in text_of(await bob.call_tool("browser_tabs", {}))
        assert "Cookie: none" in text_of(await bob.call_tool("browser_navigate", {"url": page}))

        await bob.call_tool("browser_navigate", {"url": file})
        await bob.call_tool("browser_act", {"steps": [{"op": "click", "target": "Save"}]})
    assert (served.output / "bob" / "note.txt").read_text() == "hello"


async def test_a_session_id_is_of_no_use_with_another_token(served):
    ada, bob = map(bearer, served.tokens.values())
    session = {"Mcp-Session-Id": (await post(served.url, HELLO, ada)).headers["Mcp-Session-Id"]}
    ping = {"jsonrpc": "2.0", "id": 2, "method": "ping"}
    assert (await post(served.url, ping, bob | session)).status_code == 404
    assert (await post(served.url, ping, ada | session)).status_code == 200


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        (bearer("c" * 24), 401),
        ({"Host": "rebound.example"}, 421),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_strangers_are_turned_away(served, headers, status):
    assert (await post(served.url, HELLO, bearer(served.tokens["ada"]) | headers)).status_code == status


async def test_without_a_file_a_token_is_made_and_an_allowed_name_is_served():
    process = await start("mcp", "--http", "--allow-host", "browser.example")
    try:
        url, token = [(await process.stdout.readline()).decode().split()[-1] for _ in range(2)]
        assert url.startswith("http://127.0.0.1:")
        assert (await post(url, HELLO, bearer(token) | {"Host": "browser.example"})).status_code == 200
        assert (await post(url, HELLO, {})).status_code == 401
    finally:
        process.terminate()
        await process.wait()


async def test_a_port_that_is_taken_is_reported_and_its_holder_left_alone():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(InputError, match=f"port {port}"):
            await serve_http(Settings(), host="127.0.0.1", port=port, tokens=None, allowed_hosts=())
        socket.create_connection(("127.0.0.1", port)).close()


async def test_clients_cannot_share_a_profile(served):
    with pytest.raises(InputError, match="share logins"):
        await serve_http(Settings(profile="work"), host="127.0.0.1", port=0, tokens=served.tokens, allowed_hosts=())


@pytest.mark.parametrize(
    "content",
    ["", 'ada = "short"', "ada = 12345678901234567890", '"../up" = "{0}"', 'ada = "{0}"\nbob = "{0}"', "version = 2"],
)
def test_a_wrong_tokens_file_is_refused_without_quoting_a_token(tmp_path, content):
    (path := tmp_path / "tokens.toml").write_text(content.format("t0ken" * 4))
    with pytest.raises(InputError) as raised:
        read_tokens(path)
    assert str(path) in raised.value.message
    assert "t0ken" not in raised.value.message


async def test_a_program_that_is_sent_again_after_its_request_dropped_writes_nothing_twice(served, site):
    url = site.page("<button onclick=hit(1)>Save</button>")
    call = {
        "name": "browser_program",
        "arguments": {"code": f"open({url!r}); click('Save'); wait(ms=700); click('Save')"},
    }
    async with connect(served.url, served.tokens["ada"], "legacy") as client:
        headers = bearer(served.tokens["ada"])
        headers["Mcp-Session-Id"] = (await post(served.url, HELLO, headers)).headers["Mcp-Session-Id"]
        await post(served.url, {"jsonrpc": "2.0", "method": "notifications/initialized"}, headers)
        message = {"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}
        dropping = asyncio.create_task(post(served.url, message, headers))
        await until(lambda: site.hits, 30)
        dropping.cancel()
        with suppress(TimeoutError):  # A run that went on would have ended by then, with nobody to tell.
            await until(lambda: len(site.hits) > 1, 2)
        again = text_of(await client.call_tool(**call))
    assert "cut short" in again and "POST /hit" in again and len(site.hits) == 1
