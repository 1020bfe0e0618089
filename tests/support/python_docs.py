"""Serves the Python documentation as Debian packages it: large real pages, with their own scripts and search."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from tests.support.loopback import serve_app

DOCS = Path("/usr/share/doc/python3.11/html")


@asynccontextmanager
async def serve_python_docs() -> AsyncIterator[str]:
    """Yield the origin. Pages are at paths such as `/index.html` and `/library/json.html`."""
    if not DOCS.is_dir():
        raise RuntimeError("The Python documentation is missing. Install Debian's python3.11-doc package.")
    app = web.Application()
    # Debian replaces jQuery and other shared scripts with links that lead out of the folder.
    app.router.add_static("/", DOCS, follow_symlinks=True)
    async with serve_app(app) as origin:
        yield origin
