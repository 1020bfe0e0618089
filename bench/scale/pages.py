"""Pages that are large in one way each. Every one begins with a heading, and has the needle at its far end."""

from collections.abc import Callable
from dataclasses import dataclass

HEADING = "Stock list"
QUERY = "zeppelin"
NEEDLE = "The zeppelin costs 4711 crowns."


@dataclass(frozen=True)
class Shape:
    unit: str
    size: int
    body: Callable[[int], str]


def document(body: str) -> str:
    return f"<!doctype html><meta charset=utf-8><title>Stock</title><h1>{HEADING}</h1>{body}"


def _nodes(count: int) -> str:
    """Ten nodes to a card, counting its texts."""
    card = "<div><h3>Item {0}</h3><p>In stock: <b>{0}</b></p><a href=#{0}>Open {0}</a><hr></div>"
    return "".join(map(card.format, range(count // 10 - 1))) + f"<p>{NEEDLE}</p>"


def _rows(count: int) -> str:
    row = "<tr><td>Item {0}<td>{0} crowns<td><button>Order</button>"
    rows = "".join(map(row.format, range(count - 1)))
    return f"<table><tr><th>Item<th>Price<th>Action{rows}<tr><td>Last<td>{NEEDLE}<td></table>"


def _frames(count: int) -> str:
    frame = '<iframe title="Shelf {0}" width=700 height=200 srcdoc="<p>{1}</p><button>Order {0}</button>"></iframe>'
    return "".join(frame.format(number, NEEDLE if number == count - 1 else "In stock") for number in range(count))


def _levels(count: int) -> str:
    """Made by script, since the HTML parser stops nesting at 512 levels."""
    return f"""<script>
        let inner = document.body;
        for (let level = 0; level < {count}; level++) inner = inner.appendChild(document.createElement("div"));
        inner.textContent = "{NEEDLE}";
    </script>"""


SHAPES = {
    "nodes": Shape("nodes", 200_000, _nodes),
    "table": Shape("rows", 20_000, _rows),
    "frames": Shape("frames", 50, _frames),
    "nesting": Shape("levels", 5_000, _levels),
}
