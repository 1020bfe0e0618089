"""Serves the order form in any one library."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from tests.support.frameworks import FRAMEWORKS, serve_framework
from tests.support.matrix.blinding import blinded
from tests.support.matrix.cells import CELLS, Cell
from tests.support.widgets import serve_widgets

LIBRARIES = ("react-aria", "radix", "mui", "antd", "vuetify", *FRAMEWORKS)
ABSENT = {("gradio", "range")}
"""The widgets that a library does not have."""


@dataclass(frozen=True)
class Form:
    library: str
    url: str
    saves: list[dict[str, Any]]
    """Each state that the server has received, oldest first."""
    blind: bool

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in CELLS if (self.library, cell.name) not in ABSENT]


@asynccontextmanager
async def serve_form(library: str, *, blind: bool = False) -> AsyncIterator[Form]:
    async with serve_widgets() as widgets, AsyncExitStack() as stack:
        if library in FRAMEWORKS:
            page, url = library, await stack.enter_async_context(serve_framework(library, widgets))
        else:
            page = f"order-{library}"
            url = await widgets.page(page)
        if blind:
            url = await stack.enter_async_context(blinded(url))
        yield Form(library, url, widgets.posts[page], blind)
