"""MiniWoB++'s pages, taken from its package and served on loopback."""

import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

from tests.support.loopback import serve_app

VERSION = "1.1.0"
_FOLDER = Path(__file__).parents[2] / "build" / f"miniwob-{VERSION}"


def install() -> Path:
    """Only the pages are wanted, so its dependencies (Selenium, Gymnasium, NumPy) stay out."""
    if not _FOLDER.is_dir():
        _FOLDER.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_FOLDER.parent) as draft:
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
            if subprocess.run([*pip, "--target", draft, f"miniwob=={VERSION}"]).returncode:
                raise SystemExit(f"pip could not install miniwob {VERSION}. Its error is above.")
            Path(draft, "miniwob", "html").rename(_FOLDER)
    return _FOLDER


@asynccontextmanager
async def serve_pages() -> AsyncIterator[str]:
    """Yields the address of the folder of tasks."""
    app = web.Application()
    app.router.add_static("/", install())
    async with serve_app(app) as origin:
        yield f"{origin}/miniwob"
