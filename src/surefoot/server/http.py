"""Serving several clients over Streamable HTTP. Each token has its own browser, MCP sessions and output folder."""

import asyncio
import hmac
import secrets
import sys
from collections.abc import Mapping, Sequence
from contextlib import AsyncExitStack

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from surefoot.errors import InputError
from surefoot.server.control_socket import watchable
from surefoot.server.mcp import CLIENT_GONE, build_server
from surefoot.server.ports import listen
from surefoot.server.served_workspace import open_workspace
from surefoot.server.uvicorn_quirks import EmbeddedServer
from surefoot.settings import Settings

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


async def serve_http(
    settings: Settings, *, host: str, port: int, tokens: Mapping[str, str] | None, allowed_hosts: Sequence[str]
) -> None:
    """Serve until cancelled. Without `tokens`, one is made up and printed."""
    if tokens and len(tokens) > 1 and (settings.profile or settings.attached):
        message = "Several tokens cannot be used with --profile, --cdp or --extension: the clients would share logins."
        raise InputError("bad_argument", message)
    if host in _EVERY_ADDRESS and not allowed_hosts:
        raise InputError("bad_argument", "Give --allow-host with the name by which clients will reach this machine.")
    clients = tokens or {"client": secrets.token_urlsafe(24)}
    names = [*([] if host in _EVERY_ADDRESS else [host]), *allowed_hosts]
    router = _Router([*_LOOPBACK, *names])
    web = EmbeddedServer(router)
    async with AsyncExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        stack.push_async_callback(web.stop)  # It ends last, when the sessions have closed their streams.
        workspaces = []
        for name, token in clients.items():
            own = settings.model_copy(update={"output_dir": settings.output_dir / name}) if tokens else settings
            workspaces.append(await stack.enter_async_context(open_workspace(f"HTTP {name}", own)))
            sessions = StreamableHTTPSessionManager(build_server(workspaces[-1]))
            await stack.enter_async_context(sessions.run())
            router.clients[token.encode()] = sessions.asgi_app
        await stack.enter_async_context(watchable(workspaces))
        _announce(f"http://{_in_url(names[0])}:{listener.getsockname()[1]}/mcp", None if tokens else clients["client"])
        if host not in _LOOPBACK:
            print("Traffic and tokens are not encrypted. Put TLS or a tunnel in front.", file=sys.stderr)
        await asyncio.shield(web.start(listener))


def _announce(url: str, token: str | None) -> None:
    print(f"Serving MCP at {url}", flush=True)
    if token:
        print(f"Authorization: Bearer {token}", flush=True)


def _in_url(host: str) -> str:
    return f"[{host}]" if host.count(":") > 1 else host


class _Router:
    """Checks Host and Origin against DNS rebinding, and hands each request to the client whose token it bears."""

    def __init__(self, names: Sequence[str]) -> None:
        self.clients: dict[bytes, ASGIApp] = {}
        hosts = [_in_url(name) + port for name in names for port in ("", ":*")]
        origins = [f"{scheme}://{host}" for host in hosts for scheme in ("http", "https")]
        self._security = TransportSecurityMiddleware(
            TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        answer = await self._security.validate_request(request) or self._route(request)
        gone = scope[CLIENT_GONE] = asyncio.Event()

        async def listening() -> Message:
            if (message := await receive())["type"] == "http.disconnect":
                gone.set()
            return message

        await answer(scope, listening, send)

    def _route(self, request: Request) -> ASGIApp:
        if request.scope["path"].rstrip("/") != "/mcp":
            return PlainTextResponse("MCP is served at /mcp.", 404)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        for token, client in self.clients.items():
            if scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), token):
                return client
        return PlainTextResponse("Send the header Authorization: Bearer TOKEN.", 401, {"WWW-Authenticate": "Bearer"})
