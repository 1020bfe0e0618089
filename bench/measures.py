"""The measurements behind the rows of `baseline`. Each checks that the result really appeared, outside the timing."""

import asyncio
import html
import json
import re
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from bench.browser import write_wrapper
from bench.client import CALL_TIMEOUT, Failure
from bench.drivers import Driver
from bench.packages import count_tokens
from bench.steps import Click, Fill, button, field
from tests.support.loopback import serve_app
from tests.support.python_docs import DOCS, serve_python_docs

HERE = Path(__file__).parent
DEFAULT_PAGE = "library/stdtypes.html"
FIELDS = ("Name", "Email", "Phone", "Street", "City", "Postcode")
TIME_SDK_IMPORT = (
    "import time; t = time.perf_counter(); import mcp.server.lowlevel, mcp.server.stdio; print(time.perf_counter() - t)"
)


@dataclass(frozen=True)
class Stage:
    """What every product is measured on."""

    browser: Path
    rounds: int
    counter_url: str
    form_url: str
    large_url: str
    large_heading: str


@asynccontextmanager
async def set_stage(browser: Path, rounds: int, pages: Path | None) -> AsyncIterator[Stage]:
    async def echo(request: web.Request) -> web.Response:
        return web.Response(text="Received " + " ".join(map(str, (await request.post()).values())))

    large = _largest_page(pages) if pages else DOCS / DEFAULT_PAGE
    app = web.Application()
    app.router.add_post("/echo", echo)
    app.router.add_static("/sites", HERE / "sites")
    if pages:
        app.router.add_static("/pages", pages)
    async with AsyncExitStack() as stack:
        origin = await stack.enter_async_context(serve_app(app))
        if pages:
            large_url = f"{origin}/pages/{large.name}"
        else:
            large_url = f"{await stack.enter_async_context(serve_python_docs())}/{DEFAULT_PAGE}"
        counter_url, form_url = f"{origin}/sites/counter.html", f"{origin}/sites/form.html"
        yield Stage(browser, rounds, counter_url, form_url, large_url, _heading(large))


class Stopwatch:
    def __init__(self) -> None:
        self._laps: list[float] = []

    @contextmanager
    def lap(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._laps.append((time.perf_counter() - started) * 1000)

    def median(self) -> float:
        """In milliseconds. The first lap only warms caches, so each measure runs one more than its rounds."""
        return statistics.median(self._laps[1:])


async def click(product: type[Driver], stage: Stage) -> float:
    async with product.start(stage.browser) as driver:
        return await time_clicks(driver, stage)


async def time_clicks(driver: Driver, stage: Stage) -> float:
    """Apart from `click`, so that a product reached another way (through an extension) can be timed alike."""
    watch = Stopwatch()
    await driver.open(stage.counter_url)
    await driver.outcome()
    for number in range(1, stage.rounds + 2):
        with watch.lap():
            await driver.do(Click(button("Add one")))
            view = await driver.outcome()
        _require(f"Clicked {number} times", view)
    return watch.median()


async def form(product: type[Driver], stage: Stage) -> float:
    watch = Stopwatch()
    async with product.start(stage.browser) as driver:
        for number in range(stage.rounds + 1):
            await driver.open(stage.form_url)
            await driver.outcome()
            fills = [Fill(field(name), f"{name.lower()}{number}") for name in FIELDS]
            received = "Received " + " ".join(fill.text for fill in fills)
            with watch.lap():
                await driver.do(*fills, Click(button("Send")))
                view = await driver.outcome()
                if received not in view:  # A product that does not wait for the request has to look again.
                    view = await driver.observe()
            _require(received, view)
    return watch.median()


async def open_large(product: type[Driver], stage: Stage) -> float:
    watch = Stopwatch()
    async with product.start(stage.browser) as driver:
        for _ in range(stage.rounds + 1):
            await driver.open(stage.counter_url)
            with watch.lap():
                await driver.open(stage.large_url)
                view = await driver.outcome()
            _require(stage.large_heading, view)
    return watch.median()


async def observe_large(product: type[Driver], stage: Stage) -> float:
    watch = Stopwatch()
    async with product.start(stage.browser) as driver:
        await driver.open(stage.large_url)
        for _ in range(stage.rounds + 1):
            with watch.lap():
                view = await driver.observe()
            _require(stage.large_heading, view)
    return watch.median()


async def view_tokens(product: type[Driver], stage: Stage) -> float:
    async with product.start(stage.browser) as driver:
        await driver.open(stage.large_url)
        view = await driver.observe()
    _require(stage.large_heading, view)
    return count_tokens([view])[0]


async def tool_tokens(product: type[Driver], stage: Stage) -> float:
    """Counts what a client passes on to its model: names, descriptions, input schemas and instructions."""
    async with product.start(stage.browser) as driver:
        tools = await driver.client.list_tools()
    listed = [{key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in tools]
    return sum(
        count_tokens([json.dumps(listed, separators=(",", ":"), ensure_ascii=False), driver.client.instructions])
    )


async def start(product: type[Driver], stage: Stage) -> float:
    watch = Stopwatch()
    for _ in range(stage.rounds + 1):
        async with AsyncExitStack() as stack:
            with watch.lap():
                driver = await stack.enter_async_context(product.start(stage.browser))
                await driver.open(stage.counter_url)
                view = await driver.outcome()
        _require("Add one", view)
    return watch.median()


async def floor_start(stage: Stage) -> float:
    watch = Stopwatch()
    for _ in range(stage.rounds + 1):
        with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as folder:
            wrapper = write_wrapper(stage.browser, Path(folder))
            async with AsyncExitStack() as stack:
                with watch.lap():
                    floor = _first_line(str(HERE / "floor.py"), str(wrapper), f"{folder}/profile", stage.counter_url)
                    view = await stack.enter_async_context(floor)
        _require("Add one", view)
    return watch.median()


async def sdk_import(stage: Stage) -> float:
    """What importing the MCP SDK costs any Python server, in milliseconds."""
    seconds = []
    for _ in range(stage.rounds):
        async with _first_line("-c", TIME_SDK_IMPORT) as line:
            seconds.append(float(line))
    return statistics.median(seconds) * 1000


@asynccontextmanager
async def _first_line(*arguments: str) -> AsyncIterator[str]:
    """Run Python and yield the first line that it prints, without waiting for it to end."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", *arguments, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.DEVNULL
    )
    assert process.stdout
    try:
        async with asyncio.timeout(CALL_TIMEOUT):
            yield (await process.stdout.readline()).decode()
            await process.wait()
    finally:
        if process.returncode is None:
            process.kill()


def _require(text: str, view: str) -> None:
    if text not in view:
        raise Failure(f"{text!r} did not appear")


def _largest_page(folder: Path) -> Path:
    pages = list(folder.glob("*.html"))
    if not pages:
        raise SystemExit(f"{folder} holds no .html file. Pass --pages a folder of saved pages.")
    return max(pages, key=lambda page: page.stat().st_size)


def _heading(page: Path) -> str:
    """The first run of text in the page's `<h1>`, which any view of it should show."""
    heading = re.search(r"<h1\b[^>]*>(?:\s|<[^>]*>)*([^<]+)", page.read_text(encoding="utf-8", errors="replace"))
    if heading is None:
        raise SystemExit(f"{page} has no <h1>, so there is no telling whether a product showed it.")
    return " ".join(html.unescape(heading[1]).split())
