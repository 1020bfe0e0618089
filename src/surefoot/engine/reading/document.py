"""Turn the blocks that a page reports into Markdown, links and tables, with its frames merged in place."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any
from urllib.parse import quote, urldefrag, urlsplit

from surefoot.engine.reading.blocks import TERM, Block
from surefoot.engine.reading.result import Link, Table
from surefoot.engine.reading.source import Source

Raw = dict[str, Any]
"""A block or a run, as page/read.js describes them."""

_MARKS = {"code": ("`", "`"), "strong": ("**", "**"), "struck": ("~~", "~~"), "image": ("![", "]")}
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=#{1,6} |```|\|)", re.MULTILINE)
_URL_LENGTH = 300
_INDENT_LIMIT = 8
_LINK_SHARE_OF_MENUS = 0.5


@dataclass
class Document:
    language: str = ""
    blocks: list[Block] = field(default_factory=list)
    """All of them. Those outside the main content are marked `aside`."""
    links: list[Link] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    unloaded_frames: int = 0
    undrawn_rows: int = 0
    """Rows that virtual grids say they have, beyond those that are in the page now."""


async def load(source: Source) -> Document:
    document = Document()
    await _add(document, source, source.url, pick_main=source.whole, aside=False)
    document.links = list(dict.fromkeys(document.links))
    return document


def table_blocks(table: Table, cells: Table | None = None, *, depth: int = 0, aside: bool = False) -> list[Block]:
    """A block for each row. `cells` is the same table with its cells in Markdown, where they have any."""
    cells = cells or table
    header = _row(table.columns) if any(table.columns) else ""
    top = f"{_row(cells.columns)}\n{'|---' * len(table.columns)}|"
    return [Block(header, top, depth=depth, header=header, aside=aside)] + [
        Block(_row(plain), _row(marked), depth=depth, header=header, tight=True, aside=aside)
        for plain, marked in zip(table.rows, cells.rows, strict=True)
    ]


def undrawn_note(rows: int) -> str:
    return f"grid rows that are not drawn ({rows:,}). Scroll, or use find."


async def _add(document: Document, source: Source, top_url: str, *, pick_main: bool, aside: bool) -> None:
    page = await source.call("readBlocks")
    document.language = document.language or page["language"]
    writer = _Writer(document, source.redact, top_url)
    raws = page["blocks"]
    for raw, is_main in zip(raws, _main_content(raws) if pick_main else [True] * len(raws), strict=True):
        if "rows" in raw:
            writer.table(raw, aside or not is_main)
        elif "runs" in raw:
            writer.text(raw, aside or not is_main)
        elif frame := await source.frame(raw["frame"]):
            await _add(document, frame, top_url, pick_main=pick_main, aside=aside or not is_main)
        else:
            document.unloaded_frames += 1


def _main_content(raws: list[Raw]) -> list[bool]:
    """Which blocks are the main content. In doubt a block is kept: an application's data can be anywhere."""
    sizes = []
    side_size: Counter[int] = Counter()
    side_links: Counter[int] = Counter()
    for raw in raws:
        runs = raw.get("runs") or [run for cell in raw.get("cells", ()) for run in cell]
        sizes.append(sum(len(run["text"]) for run in runs))
        if side := raw.get("side"):
            side_size[side] += sizes[-1]
            side_links[side] += sum(len(run["text"]) for run in runs if "link" in run)
    # A wrapper named "has-sidebar" may hold the whole page, and a page may be all links.
    menus = {side for side, size in side_size.items() if size * _LINK_SHARE_OF_MENUS < side_links[side]}
    menus = {side for side in menus if side_size[side] < sum(sizes) * 0.8}
    kept = [raw.get("zone") != "menu" and raw.get("side") not in menus for raw in raws]
    content = sum(size for size, keep in zip(sizes, kept, strict=True) if keep)
    main = sum(size for raw, size, keep in zip(raws, sizes, kept, strict=True) if keep and raw.get("zone") == "main")
    if not any(keep and raw.get("kind") != "heading" for raw, keep in zip(raws, kept, strict=True)):
        return [True] * len(raws)
    if main > content * 0.8:
        titled = any(raw.get("level") == 1 and raw.get("zone") == "main" for raw in raws)
        return [
            keep and ("zone" in raw or "runs" not in raw or (raw.get("level") == 1 and not titled))
            for raw, keep in zip(raws, kept, strict=True)
        ]
    return kept


class _Writer:
    """Adds one frame's blocks to a document."""

    def __init__(self, document: Document, redact: Callable[[str], str], top_url: str) -> None:
        self._document = document
        self._redact = redact
        self._here = urldefrag(top_url).url
        self._origin = "{0.scheme}://{0.netloc}/".format(urlsplit(top_url))
        self._last: Raw = {}
        self._heading = ""

    def text(self, raw: Raw, aside: bool) -> None:
        kind, level, depth = raw.get("kind"), 0, raw.get("depth", 0)
        text, markdown = self._inline(raw["runs"], styled=kind not in ("heading", "term"))
        if kind == "code":
            text = self._redact("".join(run["text"] for run in raw["runs"])).strip("\n").rstrip()
            fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
            markdown = f"{fence}\n{text}\n{fence}"
        elif kind == "heading":
            level, self._heading = raw["level"], text
            markdown = f"{'#' * level} {markdown}"
        elif kind == "term":
            level, markdown = TERM + depth, f"**{markdown}**"
        else:
            markdown = _LOOKS_LIKE_MARKUP.sub(r"\\", markdown)
        if (indent := min(raw.get("indent", 0), _INDENT_LIMIT)) and kind not in ("code", "heading"):
            marker = raw.get("marker", " ")
            markdown = f"{'  ' * (indent - 1)}{marker} {markdown}"
            if marker[0].isdigit():
                text = f"{marker} {text}"
        if raw.get("quoted"):
            markdown = "> " + markdown.replace("\n", "\n> ")
        last, self._last = self._last, raw
        lines = kind is None and "runs" in last and "kind" not in last and not last.get("indent")
        tight = (lines or bool(indent and last.get("indent"))) and kind != "heading"
        blocks = self._document.blocks
        if kind == "term" == last.get("kind") and blocks[-1].level == level:  # Terms that share one definition.
            first = blocks.pop()
            text, markdown = f"{first.text}; {text}", f"{first.markdown}\n{markdown}"
        blocks.append(Block(text, markdown, level, depth, tight=tight, aside=aside))

    def table(self, raw: Raw, aside: bool) -> None:
        cells = [self._inline(runs) for runs in raw["cells"]]
        caption = cells[raw["caption"]][0] if "caption" in raw else ""
        plain, marked = (_table(raw, [cell[form] for cell in cells], caption or self._heading) for form in (0, 1))
        depth = raw.get("depth", 0)
        if caption:
            self._document.blocks.append(Block(caption, f"**{caption}**", depth=depth, aside=aside))
        self._document.blocks += table_blocks(plain, _blank_bands(marked, raw), depth=depth, aside=aside)
        self._document.tables.append(plain)
        self._document.undrawn_rows += max(0, raw.get("claimed", 0) - len(raw["rows"]))
        self._last = raw

    def _inline(self, runs: list[Raw], styled: bool = True) -> tuple[str, str]:
        """Runs as plain text and as Markdown. Their links are collected on the way."""
        text = "".join(run["text"] for run in runs).strip()
        redacted = self._redact(text)
        marks = _MARKS if styled else {}
        parts = []
        for link, group in groupby(runs, lambda run: run.get("link")):
            members = list(group)
            part = "".join(_wrap(run["text"], *marks.get(run.get("style", ""), ("", ""))) for run in members)
            if link and (label := " ".join("".join(run["text"] for run in members).split())):
                url = self._redact(members[0]["href"])
                self._document.links.append(Link(self._redact(label), url))
                if url.partition("#")[0] != self._here or url.partition("#")[2].startswith(("/", "!")):
                    part = _wrap(part, "[", f"]({link_target(self._relative(url))})")
            parts.append(part)
        # Markup in the middle of a secret would hide it from redaction, so such a block goes without any.
        return redacted, "".join(parts).strip() if redacted == text else redacted

    def _relative(self, url: str) -> str:
        path = url[len(self._origin) - 1 :]
        return path if url.startswith(self._origin) and not path.startswith("//") else url


def link_target(url: str) -> str:
    """A URL as it can stand between Markdown's parentheses."""
    url = re.sub(r"[()\s]", lambda match: quote(match[0]), url)
    return url if len(url) <= _URL_LENGTH else f"{url[:_URL_LENGTH]}…"


def _wrap(text: str, before: str, after: str) -> str:
    """Marks must touch the words that they enclose, so spaces stay outside."""
    core = text.strip()
    return text.replace(core, f"{before}{core}{after}", 1) if core and before else text


def _table(raw: Raw, cells: list[str], name: str) -> Table:
    width = max(map(len, raw["rows"]))
    grid = [
        tuple("" if cell is None else cells[cell] for cell in row) + ("",) * (width - len(row)) for row in raw["rows"]
    ]
    head, body = grid[: raw["head"]], grid[raw["head"] :]
    columns = tuple(" / ".join(dict.fromkeys(row[x] for row in head if row[x])) for x in range(width))
    return Table(name, columns, tuple(body))


def _blank_bands(table: Table, raw: Raw) -> Table:
    """In running text, a cell across the whole table is said once and not for every column."""
    rows = tuple(
        (row[0],) + ("",) * (len(row) - 1) if len(set(places)) == 1 else row
        for row, places in zip(table.rows, raw["rows"][raw["head"] :], strict=True)
    )
    return Table(table.name, table.columns, rows)


def _row(cells: tuple[str, ...]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
