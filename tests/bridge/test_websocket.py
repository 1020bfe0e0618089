"""`--cdp`: attaching to a browser that is already running."""

import traceback

import pytest
from aiohttp import web

from surefoot.cdp import debugging_ports, websocket
from surefoot.cdp.connection import Connection, Disconnected
from surefoot.errors import BrowserError, InputError
from tests.support.loopback import serve_app
from tests.support.own_chrome import own_chrome


@pytest.fixture(scope="module")
async def running():
    async with own_chrome() as chrome:
        yield chrome


@pytest.fixture
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(debugging_ports, "_data_folders", lambda: [tmp_path / "absent", tmp_path])
    return tmp_path


@pytest.mark.parametrize(
    "form",
    ["{port}", " 127.0.0.1:{port} ", "http://127.0.0.1:{port}/json/version", "ws://127.0.0.1:{port}{path}", "auto"],
)
async def test_each_form_of_address_attaches_and_leaving_closes_nothing(running, data_folder, form):
    written = (running.profile / "DevToolsActivePort").read_text()
    (data_folder / "DevToolsActivePort").write_text(written)
    port, path = written.split()
    before = await running.tabs()
    connection = Connection(await websocket.connect(form.format(port=port, path=path)))
    assert "Chrome" in (await connection.root.send("Browser.getVersion"))["product"]
    await connection.close()
    assert await running.tabs() == before


async def test_auto_with_no_browser_says_how_to_switch_debugging_on(data_folder):
    with pytest.raises(BrowserError, match="chrome://inspect"):
        await websocket.connect("auto")


@pytest.mark.parametrize(
    ("url", "headers"),
    [("ftp://host/s3cret", []), ("host:s3cret", []), ("", []), ("99999", []), ("ws://", []), ("auto", ["s3cret"])],
)
async def test_bad_input_is_refused_without_being_quoted(data_folder, url, headers):
    with pytest.raises(InputError) as caught:
        await websocket.connect(url, headers)
    assert "s3cret" not in str(caught.value)


async def test_a_provider_gets_the_headers_and_its_key_stays_out_of_errors():
    async def provider(request):
        if request.headers.get("X-Key") != "right" or "token" not in request.query:
            raise web.HTTPUnauthorized
        if request.path == "/json/version":
            return web.json_response({"webSocketDebuggerUrl": "ws://0.0.0.0/inside"})
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"id": (await socket.receive_json())["id"], "result": {"path": request.path}})
        await socket.receive()
        return socket

    token = "s3cret"
    async with serve_app(provider) as origin:
        for base in (origin, origin.replace("http", "ws")):
            with pytest.raises(BrowserError, match="HTTP 401") as caught:
                await websocket.connect(f"{base}/?token={token}", [f"X-Key: {token}"])
            assert token not in "".join(traceback.format_exception(caught.value))

        connection = Connection(await websocket.connect(f"{origin}/?token={token}", ["X-Key: right"]))
        assert await connection.root.send("Browser.getVersion") == {"path": "/inside"}
        with pytest.raises(Disconnected, match="was lost"):
            await connection.root.send("Browser.getVersion")
        await connection.close()
