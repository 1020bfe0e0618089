"""Choose what a read is about, and fit it to the budget."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from surefoot.engine.observe.reading import paging
from surefoot.engine.observe.reading.blocks import Block, blocks_of, markdown_of
from surefoot.engine.observe.reading.document import Document, link_target, load, table_blocks, undrawn_note
from surefoot.engine.observe.reading.fields import extract
from surefoot.engine.observe.reading.markup import read_markup
from surefoot.engine.observe.reading.passages import Passage, split
from surefoot.engine.observe.reading.pdf import pdf_blocks
from surefoot.engine.observe.reading.query import answer
from surefoot.engine.observe.reading.records import page_of_records
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.values.reading import Reading
from surefoot.errors import InputError
from surefoot.storage import read_text

_FORMATS = ("markdown", "text", "links", "tables", "html")

_MIN_BUDGET = 500
_LARGEST_TEXT = 32 * 2**20


async def read(
    source: Source,
    *,
    query: str | None = None,
    format: str = "markdown",
    cursor: str | None = None,
    fields: Any = None,
    budget: int = 6000,
) -> Reading:
    """Read `source` so that the rendered reply takes at most `budget` UTF-8 bytes."""
    query = (query or "").strip()
    if format not in _FORMATS:
        raise InputError("bad_format", f"There is no format {format!r}. Use one of: {', '.join(_FORMATS)}.")
    if query and (fields is not None or format == "html"):
        raise InputError("bad_arguments", "A query cannot go with fields or with format html. Leave one out.")
    blank = _blank(source.redact(source.title), source.redact(source.url), budget)
    if (data := await source.pdf()) is not None:
        if fields is not None or format not in ("markdown", "text"):
            raise InputError("bad_format", "A PDF has only text. Read it with no format or fields, or with a query.")
        return await asyncio.to_thread(_read_pdf, blank, data, source.redact, query, cursor, budget)
    if fields is not None:
        return page_of_records(blank, await extract(source, fields), cursor, budget)
    if format == "html":
        return _page(blank, source.redact(await read_markup(source)), format, cursor, budget)
    document = await load(source)
    blocks = _blocks(document, format)
    reading = replace(
        blank,
        notes=tuple(_notes(document, asides=not query and format in ("markdown", "text"))),
        links=tuple(document.links) if format == "links" else (),
        tables=tuple(document.tables) if format == "tables" else (),
    )
    if query:
        return answer(reading, _passages(blocks, format), query, document.language, cursor, budget)
    blocks = [block for block in blocks if not block.aside]
    text = "\n".join(block.text for block in blocks if block.text) if format == "text" else markdown_of(blocks)
    return _page(reading, source.redact(text), format, cursor, budget)


async def full_text(source: Source, *, plain: bool = False) -> str:
    """All that the source says, as text or Markdown: menus and frames too, and with no budget."""
    data = await source.pdf()
    blocks = (await load(source)).blocks if data is None else await asyncio.to_thread(pdf_blocks, data, source.redact)
    return source.redact("\n".join(block.text for block in blocks) if plain else markdown_of(blocks))


def read_pdf(
    data: bytes,
    name: str,
    *,
    query: str | None = None,
    cursor: str | None = None,
    budget: int = 6000,
    redact: Callable[[str], str] = str,
) -> Reading:
    """Read a PDF file. A long one takes a while, so call this in a thread."""
    return _read_pdf(_blank(redact(name), "", budget), data, redact, (query or "").strip(), cursor, budget)


def read_file(
    path: Path,
    *,
    query: str | None = None,
    cursor: str | None = None,
    budget: int = 6000,
    redact: Callable[[str], str] = str,
) -> Reading:
    """Read a PDF or a text file. A long one takes a while, so call this in a thread."""
    if path.suffix.lower() == ".pdf":
        return read_pdf(path.read_bytes(), path.name, query=query, cursor=cursor, budget=budget, redact=redact)
    blank, query = _blank(redact(path.name), "", budget), (query or "").strip()
    if path.stat().st_size > _LARGEST_TEXT:
        raise InputError("file_too_large", f"{path} is too large to read here: over {_LARGEST_TEXT // 2**20} MB.")
    text = redact(read_text(path, "download"))
    if query:
        return answer(blank, split(blocks_of(text)), query, "", cursor, budget)
    return _page(blank, text, "file", cursor, budget)


def _read_pdf(
    blank: Reading, data: bytes, redact: Callable[[str], str], query: str, cursor: str | None, budget: int
) -> Reading:
    blocks = pdf_blocks(data, redact)
    if not blocks:
        return replace(blank, notes=("everything, as the PDF has no text. If it is a scan, take a screenshot.",))
    if query:
        return answer(blank, split(blocks), query, "", cursor, budget)
    return _page(blank, markdown_of(blocks), "pdf", cursor, budget)


def _blank(title: str, url: str, budget: int) -> Reading:
    if budget < _MIN_BUDGET:
        raise InputError(
            "bad_budget", f"A budget of {budget} bytes is too small to read with. Give {_MIN_BUDGET} or more."
        )
    return Reading(paging.shorten(title, min(100, budget // 16)), paging.shorten(url, min(120, budget // 12)), "")


def _blocks(document: Document, format: str) -> list[Block]:
    if format == "links":
        lines = (f"- [{paging.shorten(link.text, 200)}]({link_target(link.url)})" for link in document.links)
        return [Block(line, line, tight=True) for line in lines]
    if format != "tables":
        return document.blocks
    blocks = []
    for number, table in enumerate(document.tables, 1):
        title = f"Table {number}{table.name and ': '}{table.name} (rows: {len(table.rows):,})"
        blocks += [Block(title, f"## {title}", level=2), *table_blocks(table)]
    return blocks


def _passages(blocks: list[Block], format: str) -> list[Passage]:
    """A link has nothing to do with its neighbours, so each is a passage."""
    return [Passage(each.text, (), at) for at, each in enumerate(blocks)] if format == "links" else split(blocks)


def _notes(document: Document, asides: bool) -> Iterator[str]:
    if asides and any(block.aside for block in document.blocks):
        yield 'menus and margins. Target "css=body" has them.'
    if document.unloaded_frames:
        yield f"frames that have not loaded ({document.unloaded_frames}). Read again."
    if document.undrawn_rows:
        yield undrawn_note(document.undrawn_rows)


def _page(reading: Reading, text: str, format: str, cursor: str | None, budget: int) -> Reading:
    """The part of `text` that starts at the cursor."""
    subject = f"{reading.url} {format}"
    start = paging.resume(text, cursor, subject)
    room = paging.room_in(reading, budget)
    header = _table_header(text, start)
    if paging.size(header) > room // 3:
        header = ""
    end = paging.cut(text, start, room - paging.size(header))
    more = paging.cursor_at(text, end, subject) if end < len(text) else None
    return replace(reading, text=header + text[start:end].strip("\n"), cursor=more, remaining=len(text) - end)


def _table_header(text: str, start: int) -> str:
    """The first two lines of the table that `start` is in the middle of, so that its rows still make sense."""
    if not start or not text.startswith("\n| ", start - 1):
        return ""
    *lines, _ = text[:start].rpartition("\n\n")[2].split("\n", 2)
    return "\n".join([*lines, ""]) if len(lines) == 2 and lines[1].startswith("|---") else ""
