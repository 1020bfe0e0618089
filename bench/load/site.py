"""A site that takes notes in three ways, and remembers every one that reached it."""

import asyncio
import html
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

from aiohttp import web

from tests.support.loopback import serve_app

BLOCKING, FETCH, FORM = WAYS = ("Send blocking", "Send by fetch", "Send as form")
"""The page's buttons. A blocking request reaches the server before the page has finished with the click."""

_PAGE = Template((Path(__file__).parent.parent / "sites" / "ledger.html").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Write:
    note: str
    cookie: str
    stored: str
    """What the page had in its local storage."""


@dataclass
class Ledger:
    url: str = ""
    """With `?user=NAME`, the page signs that user in: in a cookie, and in local storage."""
    writes: list[Write] = field(default_factory=list)
    delay: float = 0
    """Seconds between taking a write and answering it."""

    def count(self, note: str) -> int:
        return sum(write.note == note for write in self.writes)


def sending(note: str, way: str) -> dict[str, object]:
    """The arguments of the browser_act call that writes a note."""
    return {
        "steps": [{"op": "fill", "target": "Note", "text": note}, {"op": "click", "target": way}],
        "expect": [{"kind": "text", "value": f"Saved {note}."}],
    }


def program_sending(note: str, way: str) -> dict[str, object]:
    """The arguments of a browser_program call that does the same, and presses again after a refusal."""
    code = f"""fill("Note", {note!r})
for _ in range(3):
    try:
        click({way!r})
        break
    except Exception as error:
        if not str(error).startswith("refused"):
            raise
else:
    raise ValueError("refused each time")
print("pressed")
expect("text", {f"Saved {note}."!r})"""
    return {"code": code}


@asynccontextmanager
async def serve_ledger() -> AsyncIterator[Ledger]:
    ledger = Ledger()

    async def page(request: web.Request) -> web.Response:
        status = ""
        if request.method == "POST":
            form = await request.post()
            ledger.writes.append(Write(str(form["note"]), request.cookies.get("user", ""), str(form["stored"])))
            await asyncio.sleep(ledger.delay)
            status = f"Saved {html.escape(str(form['note']))}."
        response = web.Response(text=_PAGE.substitute(status=status), content_type="text/html")
        if "user" in request.query:
            response.set_cookie("user", request.query["user"])
        return response

    app = web.Application()
    app.router.add_route("*", "/notes", page)
    async with serve_app(app) as origin:
        ledger.url = f"{origin}/notes"
        yield ledger
