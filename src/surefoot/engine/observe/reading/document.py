"""Turn the blocks that a page reports into Markdown, links and tables, with its frames merged in place."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from operator import methodcaller
from urllib.parse import quote, urldefrag, urlsplit

from surefoot.engine.observe.reading.blocks import TERM, Block, Raw
from surefoot.engine.observe.reading.main_content import main_content
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.values.reading import Link, Table

_MARKS = {"code": ("`", "`"), "strong": ("**", "**"), "struck": ("~~", "~~"), "image": ("![", "]")}
_LOOKS_LIKE_MARKUP = re.compile(r"^(?=#{1,6} |```|\|)", re.MULTILINE)
_link_number = methodcaller("get", "link")
_URL_LENGTH = 300
_INDENT_LIMIT = 8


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
    return f"grid rows that are not drawn ({rows:,}). Use find, or rows() in a program."


async def _add(document: Document, source: Source, top_url: str, *, pick_main: bool, aside: bool) -> None:
    page = await source.region.read_blocks()
    document.language = document.language or page["language"]
    writer = _Writer(document, source.redact, top_url)
    raws = page["blocks"]
    for raw, is_main in zip(raws, main_content(raws) if pick_main else [True] * len(raws), strict=True):
        if "rows" in raw:
            writer.table(raw, aside or not is_main)
        elif "runs" in raw:
            writer.text(raw, aside or not is_main)
        elif frame := await source.frame(raw["frame"]):
            await _add(document, frame, top_url, pick_main=pick_main, aside=aside or not is_main)
        else:
            document.unloaded_frames += 1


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
            text = self._redact(_text(raw["runs"])).strip("\n").rstrip()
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
        text = "".join(_marked(run) if run.get("style") == "struck" else run["text"] for run in runs).strip()
        parts = []
        for link, group in groupby(runs, _link_number):
            members = list(group)
            part = "".join(_marked(run) if styled or run.get("style") == "struck" else run["text"] for run in members)
            parts.append(self._linked(part, members) if link else part)
        # Markup in the middle of a secret would hide it from redaction, so such a block goes without any.
        plain = _text(runs).strip()
        redacted = self._redact(plain)
        return (text, "".join(parts).strip()) if redacted == plain else (redacted, redacted)

    def _linked(self, markdown: str, runs: list[Raw]) -> str:
        """Collect one link. Where it only jumps within the page, its address is not worth its tokens."""
        if not (label := " ".join(_text(runs).split())):
            return markdown
        url = self._redact(runs[0]["href"])
        self._document.links.append(Link(self._redact(label), url))
        page, _, fragment = url.partition("#")
        if page == self._here and not fragment.startswith(("/", "!")):
            return markdown
        return _wrap(markdown, "[", f"]({link_target(self._relative(url))})")

    def _relative(self, url: str) -> str:
        path = url[len(self._origin) - 1 :]
        return path if url.startswith(self._origin) and not path.startswith("//") else url


def link_target(url: str) -> str:
    """A URL as it can stand between Markdown's parentheses."""
    url = re.sub(r"[()\s]", lambda match: quote(match[0]), url)
    return url if len(url) <= _URL_LENGTH else f"{url[:_URL_LENGTH]}…"


def _text(runs: list[Raw]) -> str:
    return "".join([run["text"] for run in runs])


def _marked(run: Raw) -> str:
    text: str = run["text"]
    return _wrap(text, *marks) if (marks := _MARKS.get(run.get("style", ""))) else text


def _wrap(text: str, before: str, after: str) -> str:
    """Marks must touch the words that they enclose, so spaces stay outside."""
    core = text.strip()
    return text.replace(core, f"{before}{core}{after}", 1) if core else text


def _table(raw: Raw, cells: list[str], name: str) -> Table:
    width = max(map(len, raw["rows"]))
    grid = [
        tuple("" if cell is None else cells[cell] for cell in row) + ("",) * (width - len(row)) for row in raw["rows"]
    ]
    head, body = grid[: raw["head"]], grid[raw["head"] :]
    columns = tuple(" / ".join(dict.fromkeys(" ".join(row[x].split()) for row in head if row[x])) for x in range(width))
    return Table(name, columns, tuple(body))


def _blank_bands(table: Table, raw: Raw) -> Table:
    """In running text, a cell across the whole table is said once and not for every column."""
    rows = tuple(
        (row[0],) + ("",) * (len(row) - 1) if len(set(places)) == 1 else row
        for row, places in zip(table.rows, raw["rows"][raw["head"] :], strict=True)
    )
    return Table(table.name, table.columns, rows)


def _row(cells: tuple[str, ...]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|").replace("\n", "<br>") for cell in cells) + " |"
