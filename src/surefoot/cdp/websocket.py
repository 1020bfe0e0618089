"""Attach to a browser that is already running, here or elsewhere, over its WebSocket."""

import asyncio
import base64
import http.client
import json
import re
import urllib.error
import urllib.request
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from urllib.parse import SplitResult, unquote, urlsplit

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from surefoot.cdp.certificates import system_trust
from surefoot.cdp.connection import Capability, Json, Listener, Transport
from surefoot.cdp.debugging_ports import local_debugging_sockets
from surefoot.cdp.encoding import decode, encode
from surefoot.cdp.websockets_quirks import connect_for_cdp
from surefoot.errors import BrowserError, InputError

_FORMS = "Give --cdp a port, host:port, an http(s) or ws(s) URL, or auto."
_SWITCH_ON = "Switch on chrome://inspect/#remote-debugging in Chrome 144 or later, or use --extension."
_START = (
    "Start it with --remote-debugging-port and a --user-data-dir of its own: Chrome 136 and later open no port on "
    "the default profile. For that profile, use --cdp auto or --extension."
)
_REMOTE_LACKS: Mapping[Capability, str] = {
    "downloads": "The browser is on another machine, and its downloads stay there. Fetch them from its provider."
}


class SocketTransport:
    """One JSON message in each frame of an open WebSocket."""

    def __init__(self, socket: ClientConnection, lacks: Mapping[Capability, str], lost: str) -> None:
        self.lacks = lacks
        self._socket = socket
        self._lost = lost
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._reader: asyncio.Task[None] | None = None

    def start(self, on_message: Listener, on_close: Callable[[str], None]) -> None:
        self._reader = asyncio.create_task(self._read(on_message, on_close))

    def send(self, message: Json) -> None:
        self._outbox.put_nowait(encode(message))

    async def close(self) -> None:
        await self._socket.close()
        if self._reader:
            await self._reader

    async def _read(self, on_message: Listener, on_close: Callable[[str], None]) -> None:
        writer = asyncio.create_task(self._write())
        reason = self._lost
        try:
            with suppress(ConnectionClosed):  # Reported below, like a clean close.
                while True:
                    # As bytes: a page's text may not be valid UTF-8, and that must not end the connection.
                    on_message(decode(await self._socket.recv(decode=False)))
        except json.JSONDecodeError:
            reason = "The other end does not speak the Chrome DevTools Protocol. Check the address."
        finally:
            writer.cancel()
            on_close(reason)

    async def _write(self) -> None:
        with suppress(ConnectionClosed):  # The reader reports it.
            while True:
                await self._socket.send(await self._outbox.get(), text=True)


async def connect(url: str, headers: Sequence[str] = (), timeout: float = 30) -> Transport:
    """Connect to `url`: a port, host:port, an http(s) or ws(s) URL, or "auto". Headers are written "Name: value".

    Providers put keys in the path, the query and the headers, so errors name only the host and port.
    """
    pairs = [_parse_header(header, number) for number, header in enumerate(headers, 1)]
    if url.strip().lower() == "auto":
        return await _connect_local(pairs, timeout)
    address = _parse_address(url)
    if address.username is not None:
        login = f"{unquote(address.username)}:{unquote(address.password or '')}"
        pairs.append(("Authorization", f"Basic {base64.b64encode(login.encode()).decode()}"))
        address = address._replace(netloc=address.netloc.rpartition("@")[2])
    return await _open(address, pairs, timeout)


async def _connect_local(headers: list[tuple[str, str]], timeout: float) -> Transport:
    for address in local_debugging_sockets():
        try:
            return await _open(address, headers, timeout)
        except BrowserError as error:
            if error.code == "cdp_timeout" or error.data.get("status") == 403:
                message = "The browser did not approve the connection. Try again, and press Allow in its dialog."
                raise BrowserError("cdp_unapproved", message) from None
            # Otherwise the file is left over from a browser that has closed.
    raise BrowserError("cdp_not_found", f"No browser here has remote debugging on. {_SWITCH_ON}")


async def _open(address: SplitResult, headers: list[tuple[str, str]], timeout: float) -> Transport:
    where = address.netloc
    is_local = _is_local(address)
    status = None
    try:
        async with asyncio.timeout(timeout):
            if address.scheme.startswith("http"):
                address = await asyncio.to_thread(_ask_for_socket, address, headers, timeout)
            socket = await connect_for_cdp(
                address.geturl(),
                additional_headers=headers,
                proxy=None if is_local else True,
                compression=None if is_local else "deflate",
                open_timeout=None,
                ssl=system_trust() if address.scheme == "wss" else None,
            )
    except TimeoutError:
        code, cause = "cdp_timeout", f"did not answer within {timeout:g} s. Check the address."
    except (InvalidStatus, urllib.error.HTTPError) as error:
        status = error.response.status_code if isinstance(error, InvalidStatus) else error.code
        advice = "Check the key and headers." if status in (401, 403) else "Check the address, or try --cdp auto."
        code, cause = "cdp_refused", f"answered HTTP {status}. {advice}"
    except OSError as error:
        reason = getattr(error, "reason", None) or error.strerror or "connection failed"
        advice = _START if is_local else "Check the address, and that the browser is running there."
        code, cause = "cdp_unreachable", f"cannot be reached ({reason}). {advice}"
    except (WebSocketException, http.client.HTTPException, ValueError, LookupError, TypeError):
        code, cause = "cdp_invalid", "did not answer as a browser's debugging endpoint does. Check the address."
    else:
        lost = f"The connection to the browser at {where} was lost. Check that it is running, then try again."
        return SocketTransport(socket, {} if is_local else _REMOTE_LACKS, lost)
    # Raised out here so that it has no cause: the libraries' errors may quote the whole URL.
    raise BrowserError(code, f"The browser at {where} {cause}", status=status)


def _ask_for_socket(address: SplitResult, headers: list[tuple[str, str]], timeout: float) -> SplitResult:
    path = address.path.rstrip("/").removesuffix("/json/version") + "/json/version"
    request = urllib.request.Request(address._replace(path=path).geturl())
    for name, value in headers:
        request.add_unredirected_header(name, value)
    proxies = urllib.request.ProxyHandler({} if _is_local(address) else None)
    opener = urllib.request.build_opener(proxies, urllib.request.HTTPSHandler(context=system_trust()))
    with opener.open(request, timeout=timeout) as reply:
        socket: SplitResult = urlsplit(json.load(reply)["webSocketDebuggerUrl"])
    if _is_local(socket) or socket.netloc == address.netloc:
        # A browser behind a proxy or in a container names an address that is right only where it stands.
        scheme = address.scheme.replace("http", "ws")
        return socket._replace(scheme=scheme, netloc=address.netloc, query=socket.query or address.query)
    return socket


def _parse_address(url: str) -> SplitResult:
    text = url.strip()
    if text.isdecimal():
        text = f"127.0.0.1:{text}"
    with suppress(ValueError):  # From a bad port or bracket, and reported below.
        address = urlsplit(text if "://" in text else f"http://{text}")
        if address.scheme in ("http", "https", "ws", "wss") and address.hostname and address.port != 0:
            return address._replace(fragment="")
    raise InputError("cdp_address", f"That is not the address of a browser. {_FORMS}")


def _parse_header(header: str, number: int) -> tuple[str, str]:
    if match := re.fullmatch(r"([\w!#$%&'*+.^`|~-]+) *: *([ -~]*)", header.strip(), re.ASCII):
        return match[1], match[2]
    raise InputError("cdp_header", f'Header {number} is not of the form "Name: value", on one line in ASCII.')


def _is_local(address: SplitResult) -> bool:
    return address.hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")
