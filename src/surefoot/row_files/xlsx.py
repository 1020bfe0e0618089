"""The display of a sheet in an .xlsx file, which stores a number and a format and not what they come to."""

import re
from xml.etree.ElementTree import Element

from surefoot.row_files import number_formats
from surefoot.row_files.cell_display import ERROR, NOT_WORKED_OUT, CellDisplay, Place
from surefoot.row_files.package import Package

_NUMBER = re.compile(r"\s*[-+]?([\d.]+(e[-+]?\d+)?|inf\w*|nan)\s*", re.IGNORECASE)
_TRUE = ("1", "true")


def display(package: Package, name: str) -> CellDisplay:
    book = package.book()
    from_1904 = _flag(book, "workbookPr", "date1904")
    # Libraries that write formulas store 0 for each, and ask the spreadsheet program to work them out.
    stale = _flag(book, "calcPr", "fullCalcOnLoad")
    formats, found = _formats(package.styles()), CellDisplay()
    sheet = package.sheet(name)
    row_index = -1
    for row in sheet.iterfind("{*}sheetData/{*}row"):
        row_index, column = int(row.get("r", row_index + 2)) - 1, -1
        if row.get("hidden") in _TRUE:
            found.hidden_rows.append(range(row_index, row_index + 1))
        for cell in row.iterfind("{*}c"):
            column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
            code = formats.get(_index(cell, "s"), "General")
            _look_at(cell, (row_index, column), code, found, from_1904=from_1904, stale=stale)
    for area in sheet.iterfind("{*}mergeCells/{*}mergeCell"):
        first, _, last = area.attrib["ref"].partition(":")
        found.merged.append((_place(first), _place(last or first)))
    return found


def _look_at(cell: Element, place: Place, code: str, found: CellDisplay, *, from_1904: bool, stale: bool) -> None:
    kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
    # A formula may come to an empty text, which is saved as an empty value.
    unsaved = stored is None or (not stored and (stale or kind != "str")) or (stale and stored == "0")
    if cell.find("{*}f") is not None and cell.find("{*}is") is None and unsaved:
        found.doubts[place] = NOT_WORKED_OUT
    elif kind == "e":
        found.doubts[place] = ERROR.format(stored)
    elif kind == "b" and stored:
        found.shown[place] = "TRUE" if stored in _TRUE else "FALSE"
    elif stored or kind == "inlineStr":
        try:
            if kind == "d" or (kind == "n" and _NUMBER.fullmatch(stored or "")):
                number = number_formats.serial(stored or "") if kind == "d" else float(stored or "")
                found.show_number(place, number, number_formats.show(number, code, from_1904=from_1904 and kind == "n"))
                if number_formats.is_regional(code):
                    found.regional.add(place)
            else:
                number_formats.check_text(code)
        except number_formats.Unshowable as error:
            found.doubts[place] = str(error)


def _formats(styles: Element) -> dict[int, str]:
    """The number format of each style."""
    own = {
        _index(each, "numFmtId"): code for each in styles.iterfind("{*}numFmts/*") if (code := each.get("formatCode"))
    }
    codes = number_formats.BUILT_IN | own
    numbers = (_index(style, "numFmtId") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {style: codes.get(number, f"[built-in {number}]") for style, number in enumerate(numbers)}


def _index(element: Element, attribute: str) -> int:
    given = element.get(attribute, "").strip()
    return int(given) if given.isdecimal() else 0


def _flag(book: Element, tag: str, attribute: str) -> bool:
    return any(each.get(attribute) in _TRUE for each in book.iterfind(f"{{*}}{tag}"))


def _place(reference: str) -> Place:
    letters = re.sub(r"\d", "", reference)
    column = sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters.upper())))
    return int(reference[len(letters) :]) - 1, column - 1
