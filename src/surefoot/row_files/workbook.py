"""The sheet of a workbook that has the rows, as its reader sees it."""

import io
import zlib
from collections.abc import Iterator
from itertools import islice, product
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from surefoot.engine.values.names import key
from surefoot.row_files import grid, ods, xlsx
from surefoot.row_files.cell_display import CellDisplay
from surefoot.row_files.package import Package
from surefoot.row_files.records import Line, Record, Source, listed, tidy

_DAMAGED = (CalamineError, BadZipFile, zlib.error, ParseError, KeyError, ValueError, OverflowError)
_MERGED = "is merged with the cell to its left, as in a heading. Remove the line, or unmerge it"


def records(source: Source, raw: bytes, sheet: str | None) -> list[Record]:
    try:
        with ZipFile(io.BytesIO(raw)) as archive:
            is_ods = not {"content.xml", "encrypted-package"}.isdisjoint(archive.namelist())
            package = None if is_ods else Package(archive)
            if is_ods and ods.has_password(archive):
                raise source.locked()
            with CalamineWorkbook.from_filelike(package.without_styles() if package else io.BytesIO(raw)) as book:
                name = _choose(source, book) if sheet is None else _named(source, book, sheet)
                display = xlsx.display(package, name) if package else ods.display(archive, name)
                stored = _stored(book, name)
    except _DAMAGED as error:
        raise source.invalid(f"cannot be read as a workbook ({error}). Save it again as .xlsx or .ods.") from error
    lines = list(_lines(source, stored, display))
    hidden = {line.number for line in lines if any(line.number - 1 in rows for rows in display.hidden_rows)}
    header = grid.header_among(source, lines)
    grid.note_titles(source, header, lines)
    below = [line for line in lines if line.number > header.number and line.number not in hidden]
    found = grid.records(source, header, below, if_too_wide="Name the column, or clear the cell")
    if skipped := sorted(number for number in hidden if number > header.number):
        source.note(
            f"has rows that are hidden or filtered out: {len(skipped)}, from line {skipped[0]}. They are left out."
        )
    for place, column in enumerate(header.cells):
        if (not source.columns or key(column) in source.keys) and (
            dated := [line for line in below if (line.number - 1, place) in display.regional]
        ):
            example = dated[0].cells[place]
            source.note(f'leaves the form of "{column}" to the computer\'s region. It is typed like {example}.')
    return found


def _named(source: Source, book: CalamineWorkbook, sheet: str) -> str:
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    alike = [name for name in names if name.strip().casefold() == sheet.strip().casefold()]
    if sheet not in names and len(alike) != 1:
        raise source.invalid(f'has no sheet "{sheet}". Its sheets are: {listed(names)}.')
    return sheet if sheet in names else alike[0]


def _choose(source: Source, book: CalamineWorkbook) -> str:
    """The one visible sheet that has the wanted columns, or else the one that comes closest."""
    matches = {}
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
            opening = list(islice(_lines(source, _stored(book, each.name), CellDisplay()), grid.HEADER_SEARCH + 1))
            header = grid.header_among(source, opening)
            if opening and header is not opening[-1]:
                named, width, _ = grid.header_rank(source, header)
                matches[each.name] = named if source.columns else min(width, 2)  # Notes take one column.
    if not matches and source.in_program and len(book.sheet_names) == 1:
        return book.sheet_names[0]  # An export may have no rows.
    if not matches:
        raise source.invalid(
            f"has no rows on a visible sheet. For {source.option('sheet')}, it has: {listed(book.sheet_names)}."
        )
    complete = [name for name, count in matches.items() if count == (len(source.keys) or max(matches.values()))]
    if len(complete) > 1:
        what = "these columns" if source.columns else "rows"
        raise source.invalid(
            f"has {what} on several sheets: {listed(complete)}. Choose one with {source.option('sheet')}."
        )
    name = max(matches, key=lambda name: matches[name])
    if len(book.sheet_names) > 1:
        source.note(f'is read from its sheet "{name}". For another, pass {source.option("sheet")}.')
    return name


def _stored(book: CalamineWorkbook, name: str) -> list[list[str]]:
    return [list(map(str, row)) for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)]


def _lines(source: Source, stored: list[list[str]], display: CellDisplay) -> Iterator[Line]:
    """The lines that show something."""
    cells = {(row, column): text for row, texts in enumerate(stored) for column, text in enumerate(texts) if text}
    cells |= display.shown
    doubts = dict(display.doubts)
    for place in doubts:
        cells[place] = cells.get(place) or "?"
    height, width = (max((place[axis] + 1 for place in cells), default=0) for axis in (0, 1))
    for (top, left), (bottom, right) in display.merged:
        for place in product(range(top, min(bottom + 1, height)), range(left, min(right + 1, width))):
            # A cell that is merged downwards stands beside each of its rows.
            cells[place] = cells.get((top, left), "") if place[1] == left else ""
            if doubt := doubts.get((top, left)) if place[1] == left else _MERGED:
                doubts[place] = doubt
    for row in sorted({row for row, _ in cells}):
        texts = [tidy(source.redact(cells.get((row, column), ""))) for column in range(width)]
        if any(texts):
            yield Line(
                row + 1, texts, {column: doubts[row, column] for column in range(width) if (row, column) in doubts}
            )
