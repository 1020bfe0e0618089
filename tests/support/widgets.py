"""Serves the pages of tests/widgets, one for each real widget library, and records what their Save buttons post.

async with serve_widgets() as widgets:
    url = await widgets.page("mui")
    ...  # Operate the page and press Save.
    assert await widgets.saved("mui") == {"size": "Large", "country": "Norway", "date": "2030-03-14"}
"""

import asyncio
import hashlib
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from string import Template
from typing import Any

from aiohttp import web
from filelock import FileLock

from tests.support import npm
from tests.support.loopback import serve_app

FOLDER = Path(__file__).parent.parent / "widgets"
PAGES = {source.stem: source for source in sorted((FOLDER / "pages").glob("*.js*"))}
STYLES = sorted((FOLDER / "styles").glob("*.css"))
BUNDLES = FOLDER / "node_modules" / ".cache" / "widgets"


class Widgets:
    """The running site. `posts[name]` lists every state that a page has saved since `page(name)`, oldest first."""

    def __init__(self) -> None:
        self.origin = ""
        self.posts: dict[str, list[Any]] = defaultdict(list)
        self._bundles: dict[str, Path] = {}
        self._posted = asyncio.Condition()

    async def page(self, name: str) -> str:
        """Return a page's URL and forget its earlier posts. It is bundled here, so no navigation waits for that."""
        self._bundles[name] = await asyncio.to_thread(_bundle, PAGES[name])
        self.posts[name].clear()
        return f"{self.origin}/{name}/"

    async def saved(self, name: str, timeout: float = 20) -> Any:
        """Return the state that a page saved last, waiting for the first if there is none yet."""
        async with asyncio.timeout(timeout), self._posted:
            await self._posted.wait_for(lambda: self.posts[name])
        return self.posts[name][-1]

    async def _shell(self, request: web.Request) -> web.Response:
        has_styles = (self._folder(request) / "page.css").exists()
        html = Template((FOLDER / "shell.html").read_text(encoding="utf-8")).substitute(
            name=request.match_info["name"],
            stylesheet='<link rel="stylesheet" href="page.css" />' if has_styles else "",
        )
        return web.Response(text=html, content_type="text/html")

    async def _asset(self, request: web.Request) -> web.FileResponse:
        return web.FileResponse(self._folder(request) / request.match_info["file"])

    async def _save(self, request: web.Request) -> web.Response:
        state = await request.json()
        async with self._posted:
            self.posts[request.match_info["name"]].append(state)
            self._posted.notify_all()
        return web.json_response({})

    def _folder(self, request: web.Request) -> Path:
        if request.match_info["name"] not in self._bundles:
            raise web.HTTPNotFound(text="Get this page's URL from Widgets.page(name).")
        return self._bundles[request.match_info["name"]]


@asynccontextmanager
async def serve_widgets() -> AsyncIterator[Widgets]:
    widgets = Widgets()
    app = web.Application()
    app.router.add_get("/{name}/", widgets._shell)
    app.router.add_get(r"/{name}/{file:[\w.-]+}", widgets._asset)
    app.router.add_post("/{name}/save", widgets._save)
    async with serve_app(app) as widgets.origin:
        yield widgets


def _bundle(source: Path) -> Path:
    """Return the folder of a page's bundle, named after all that went into it so that it is never stale."""
    npm.install(FOLDER)
    inputs = [source, FOLDER / "shell.js", FOLDER / "build.js", FOLDER / "package.json", *STYLES]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:12]
    bundle = BUNDLES / f"{source.stem}-{digest}"
    BUNDLES.mkdir(parents=True, exist_ok=True)
    with FileLock(bundle.with_suffix(".lock")):
        if not bundle.exists():
            with tempfile.TemporaryDirectory(dir=BUNDLES) as scratch:
                output = Path(scratch) / "bundle"
                npm.run("node", "build.js", str(source), str(output), cwd=FOLDER)
                output.rename(bundle)
    return bundle
