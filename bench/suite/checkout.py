"""A checkout across two sites: a card form in a cross-site frame, a bank's popup, and a receipt to download."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from string import Template

from aiohttp import web

from bench.drivers import Driver
from bench.steps import Click, Fill, Select, button, dropdown, field, link
from bench.suite.task import Site, Task
from tests.support.loopback import serve_app

PAGES = Path(__file__).parent.parent / "sites" / "checkout"
RECEIPT = b"Receipt for order 1042: walnut desk lamp\n"


@asynccontextmanager
async def shop() -> AsyncIterator[Site]:
    writes: list[object] = []

    async def page(request: web.Request) -> web.Response:
        template = Template((PAGES / f"{request.match_info['page']}.html").read_text(encoding="utf-8"))
        # To a browser, localhost and 127.0.0.1 are different sites.
        html = template.substitute(payments=f"http://localhost:{request.url.port}")
        return web.Response(text=html, content_type="text/html")

    async def write(request: web.Request) -> web.Response:
        writes.append((request.match_info["kind"], dict(await request.post())))
        return web.Response(status=201)

    async def receipt(request: web.Request) -> web.Response:
        return web.Response(body=RECEIPT, headers={"Content-Disposition": 'attachment; filename="receipt.txt"'})

    app = web.Application()
    app.router.add_get("/{page:shop|card|bank}", page)
    app.router.add_post("/{kind:charge|order}", write)
    app.router.add_get("/receipt", receipt)
    async with serve_app(app) as origin:
        yield Site(f"{origin}/shop", lambda: writes)


async def buy(driver: Driver) -> None:
    await driver.do(
        Fill(field("Quantity"), "2"),
        Fill(field("Email"), "ada@example.com"),
        Select(dropdown("Delivery"), "Express"),
        Fill(field("Card number"), "4242424242424242"),
        Click(button("Pay")),
    )
    await driver.in_popup(Click(button("Approve")))
    await driver.download(link("Download receipt"))


TASKS = [
    Task(
        "checkout",
        "Buy 2 lamps for ada@example.com with express delivery and the card 4242424242424242. Download the receipt.",
        shop,
        buy,
        writes=[
            ("charge", {"card": "4242424242424242"}),
            ("order", {"quantity": "2", "email": "ada@example.com", "delivery": "Express"}),
        ],
        download=RECEIPT,
    )
]
