"""Serves a copy of the Vite and React shop in `tests/shop`, with bugs planted in it.

`python -m tests.support.shop` serves both builds, with all ten bugs, until it is interrupted.
"""

import asyncio
import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from tests.support import npm
from tests.support.command import started
from tests.support.waiting import until

SOURCES = Path(__file__).parent.parent / "shop"
VITE = "node_modules/vite/bin/vite.js"


@dataclass(frozen=True)
class Bug:
    """One line's change. Each bug has a file to itself, so that none disturbs another."""

    description: str
    file: str
    clean: str
    broken: str

    @property
    def line(self) -> int:
        """The line to blame, counted from 1."""
        source = (SOURCES / self.file).read_text(encoding="utf-8")
        return source[: source.index(self.clean)].count("\n") + 1


BUGS = {
    "development_throw": Bug(
        "Remove, in the cart, reads one line too far, and so throws a TypeError on the last line.",
        "src/Cart.tsx",
        "lines[index].product",
        "lines[index + 1].product",
    ),
    "production_throw": Bug(
        "Estimate delivery looks a class up by its name, and so throws a TypeError once the build has minified it.",
        "src/delivery.ts",
        "DAYS[carrier.kind]",
        "DAYS[carrier.constructor.name]",
    ),
    "wrong_body": Bug(
        "Place order sends `qty` where the API wants `quantity`, and gets a 422.",
        "src/orders.ts",
        "quantity: line.quantity",
        "qty: line.quantity",
    ),
    "missing_error_state": Bug(
        "When the request for products fails, the page says that it is loading for ever.",
        "src/Products.tsx",
        ".catch(() => setFailed(true))",
        ".catch(() => setProducts(undefined))",
    ),
    "overflow": Bug(
        "The list of perks is always 600 px wide, so the home page scrolls sideways on a phone.",
        "src/Perks.css",
        "max-width: 600px",
        "width: 600px",
    ),
    "low_contrast": Bug(
        "The footer's small print is pale grey on white.",
        "src/Footer.css",
        "color: #55605a",
        "color: #b9c0bc",
    ),
    "missing_label": Bug(
        "The checkout's postcode field has a caption, but no label.",
        "src/Checkout.tsx",
        '<label htmlFor="postcode">Postcode</label>',
        "<span>Postcode</span>",
    ),
    "layout_shift": Bug(
        "No room is kept for the offer, which comes late and pushes the home page down.",
        "src/Offer.tsx",
        'return <div className="offer" />',
        "return null",
    ),
    "stale_token": Bug(
        "Signing out, or a 401, removes the wrong key from local storage, so the dead token is still sent.",
        "src/token.ts",
        "removeItem(KEY)",
        'removeItem("token")',
    ),
    "css_regression": Bug(
        "Product cards are no longer positioned, so Sencha's Sale badge leaves its card for the catalogue's corner.",
        "src/Products.css",
        "position: relative;\n  padding",
        "position: static;\n  padding",
    ),
}


class Shop:
    """A running copy. `url` is the dev server's origin, and `folder` holds the files that it watches."""

    def __init__(self, folder: Path, servers: AsyncExitStack):
        self.folder = folder
        self.url = ""
        self._preview_url = ""
        self._servers = servers

    def plant(self, name: str) -> None:
        """Save the bug's file, as an editor would. This does not wait for the hot update."""
        bug = BUGS[name]
        self._replace(bug.file, bug.clean, bug.broken)

    def mend(self, name: str) -> None:
        bug = BUGS[name]
        self._replace(bug.file, bug.broken, bug.clean)

    async def preview(self) -> str:
        """Build the files as they are now, and return the build's origin, which is the same each time."""
        await asyncio.to_thread(npm.run, "node", VITE, "build", cwd=self.folder)
        self._preview_url = self._preview_url or await self._serve("preview")
        return self._preview_url

    async def orders(self) -> list[dict]:
        """The bodies of the orders that were accepted: the dev server's, and then the preview's."""
        orders = []
        async with aiohttp.ClientSession(raise_for_status=True) as client:
            for origin in filter(None, (self.url, self._preview_url)):
                async with client.get(f"{origin}/api/orders") as response:
                    orders += await response.json()
        return orders

    def _replace(self, file: str, old: str, new: str) -> None:
        path = self.folder / file
        # Whole words only, since `width` is also the end of `max-width`.
        pattern = rf"(?<![\w-]){re.escape(old)}"
        source, count = re.subn(pattern, lambda _: new, path.read_text(encoding="utf-8"))
        if count != 1:
            raise ValueError(f"{file} has {old!r} {count} times, and not once.")
        draft = self.folder / "draft"  # Vite must never read half a file.
        draft.write_text(source, encoding="utf-8")
        draft.replace(path)

    async def _serve(self, command: str) -> str:
        how = {"program": ("node", VITE), "cwd": self.folder, "stderr": asyncio.subprocess.STDOUT}
        process = await self._servers.enter_async_context(started(command, "--port", 0, env={"NO_COLOR": "1"}, **how))
        said = []

        async def listen():  # To the end, or a full pipe would stop the server.
            async for line in process.stdout:
                said.append(line.decode(errors="replace"))

        def address():
            if listening.done():
                raise RuntimeError(f"vite {command} ended:\n{''.join(said)}")
            return re.search(r"Local:\s+(http://127\.0\.0\.1:\d+)", "".join(said))

        listening = asyncio.create_task(listen())
        self._servers.callback(listening.cancel)
        return (await until(address))[1]


def copy_to(folder: Path) -> None:
    npm.install(SOURCES)
    shutil.copytree(SOURCES, folder, ignore=shutil.ignore_patterns("node_modules", "dist"), dirs_exist_ok=True)
    # A link for each package, and not one for them all, because Vite keeps its caches in node_modules.
    (folder / "node_modules").mkdir()
    for package in (SOURCES / "node_modules").iterdir():
        if not package.name.startswith("."):
            (folder / "node_modules" / package.name).symlink_to(package.resolve(), target_is_directory=True)


@asynccontextmanager
async def serve_shop(*bugs: str) -> AsyncIterator[Shop]:
    """Run the dev server on a copy of the shop that has these bugs. `serve_shop(*BUGS)` has all ten."""
    with tempfile.TemporaryDirectory(prefix="shop-") as folder:
        async with AsyncExitStack() as servers:
            shop = Shop(Path(folder).resolve(), servers)
            await asyncio.to_thread(copy_to, shop.folder)
            for name in bugs:
                shop.plant(name)
            shop.url = await shop._serve("dev")
            yield shop


async def main() -> None:
    async with serve_shop(*BUGS) as shop:
        print(f"Development: {shop.url}\nProduction: {await shop.preview()}\nSources: {shop.folder}", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(main())
