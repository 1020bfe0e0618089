"""Serves the order form in any one library."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from tests.support.frameworks import FRAMEWORKS, serve_framework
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

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in CELLS if (self.library, cell.name) not in ABSENT]


@asynccontextmanager
async def serve_form(library: str) -> AsyncIterator[Form]:
    async with serve_widgets() as widgets:
        if library in FRAMEWORKS:
            async with serve_framework(library, widgets) as url:
                yield Form(library, url, widgets.posts[library])
        else:
            page = f"order-{library}"
            yield Form(library, await widgets.page(page), widgets.posts[page])
