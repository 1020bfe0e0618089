"""Printing a page to a PDF file."""

import asyncio
from collections.abc import Collection

from surefoot.cdp.connection import Json
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.streams import read_stream
from surefoot.engine.values.arguments import chosen_from
from surefoot.policy.files import Destination
from surefoot.storage import Artifact

_LARGEST_PDF = 50 * 2**20

_PRINTING: dict[str, Json] = {
    "letter": {"paperWidth": 8.5, "paperHeight": 11},
    "legal": {"paperWidth": 8.5, "paperHeight": 14},
    "a3": {"paperWidth": 11.69, "paperHeight": 16.54},
    "a4": {"paperWidth": 8.27, "paperHeight": 11.69},
    "a5": {"paperWidth": 5.83, "paperHeight": 8.27},
    "portrait": {"landscape": False},
    "landscape": {"landscape": True},
}


async def save_pdf(tab: Tab, path: str | None = None, options: Collection[str] = ()) -> Artifact:
    """Print the page to a file under the output folder. `options` are a paper size and an orientation."""
    policy, chosen = tab.session.policy, chosen_from(options, _PRINTING)
    destination = policy.files.destination(path, "a PDF") if path else None
    async with tab.call() as driver:
        policy.check_artifact("A PDF")
        await driver.document()
        printing = driver.channel.send(
            "Page.printToPDF",
            printBackground=True,
            preferCSSPageSize="paperWidth" not in chosen,
            transferMode="ReturnAsStream",
            **chosen,
        )
        data = await read_stream(driver.channel, (await driver.race(printing))["stream"], "PDF", _LARGEST_PDF)
        policy.check_artifact("A PDF")  # Another of the session's tabs may have used a secret meanwhile.
    return await asyncio.to_thread((destination or Destination(policy.files.fresh("page.pdf"))).write, data)
