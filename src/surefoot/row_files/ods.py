"""The display of a sheet in an .ods file, which stores the text that each cell shows."""

from itertools import product
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from surefoot.row_files.cell_display import ERROR, NOT_WORKED_OUT, CellDisplay, Place

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_KIND = f"{_OFFICE}value-type"
_CALC_KIND = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"


def has_password(archive: ZipFile) -> bool:
    return b"encryption-data" in archive.read("META-INF/manifest.xml")


def display(archive: ZipFile, name: str) -> CellDisplay:
    content = ElementTree.fromstring(archive.read("content.xml"))
    sheet = {each.get(f"{_TABLE}name"): each for each in content.iterfind(f".//{{*}}spreadsheet/{_TABLE}table")}[name]
    found, rows = CellDisplay(), range(0)
    for row in sheet.iter(f"{_TABLE}table-row"):
        rows, columns = range(rows.stop, rows.stop + _count(row, "rows-repeated")), range(0)
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            found.hidden_rows.append(rows)
        for cell in row:
            columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
            height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if height * width > 1:
                found.merged.append(((rows[0], columns[0]), (rows[0] + height - 1, columns[0] + width - 1)))
            if _KIND in cell.attrib or f"{_TABLE}formula" in cell.attrib:
                _look_at(cell, list(product(rows, columns)), found)
    return found


def _look_at(cell: Element, places: list[Place], found: CellDisplay) -> None:
    paragraphs = [_text(each) for each in cell.iterfind(f"{_TEXT}p")]
    if cell.get(_CALC_KIND) == "error":
        found.doubts |= dict.fromkeys(places, ERROR.format("".join(paragraphs)))
    elif paragraphs:
        for place in places:
            found.show_number(place, float(cell.get(f"{_OFFICE}value", 0)), "\n".join(paragraphs))
    elif cell.get(_KIND) != "string":
        found.doubts |= dict.fromkeys(places, NOT_WORKED_OUT)


def _text(element: Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * int(element.get(f"{_TEXT}c", 1))
    own = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_text(child) + (child.tail or "") for child in element)


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
