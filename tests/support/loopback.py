"""Runs a web server on a free loopback port."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from ssl import SSLContext

from aiohttp import web

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


@asynccontextmanager
async def serve_app(app: web.Application | Handler, tls: SSLContext | None = None) -> AsyncIterator[str]:
    """Serve an application, or one handler for every path. Yields the origin, such as `http://127.0.0.1:40123`."""
    if not isinstance(app, web.Application):
        handler, app = app, web.Application(client_max_size=2**26)
        app.router.add_route("*", "/{path:.*}", handler)
    # Browsers keep connections open, so a polite shutdown would only wait.
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
        yield f"{'https' if tls else 'http'}://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
