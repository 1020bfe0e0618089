"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

# A spreadsheet that expects semicolons or tabs starts a new cell at one, and at a line break, whatever our quotes say.
_CELL_START = r"(^|[;\t\r\n])"
# A value's own apostrophe before a formula gets another, so that taking one off always gives the value back.
_BEFORE_FORMULA = r"""(?=[\s\x00-\x1f"'\ufeff\u200b]*+[=+\-@＝＋－＠])"""
_FORMULA = re.compile(_CELL_START + _BEFORE_FORMULA)
_ESCAPE = re.compile(f"{_CELL_START}'{_BEFORE_FORMULA}")
_SIGNED_NUMBER = re.compile(r"-\d+([.,]\d+)*")


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
    plain, quoting = csv.writer(text), csv.writer(text, quoting=csv.QUOTE_ALL)
    for row in rows:
        cells = [_cell(value) for value in row]
        # With no comma on its line, a reader would take another sign for the delimiter.
        (quoting if len(cells) == 1 and re.search(r"[;\t|]", cells[0]) else plain).writerow(cells)
    return text.getvalue()


def unescaped(cell: str) -> str:
    """The text that `csv_text` was given."""
    return _ESCAPE.sub(r"\1", cell)


def _cell(value: Any) -> str:
    """A value as text that no spreadsheet evaluates: an apostrophe goes before whatever could start a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return text if _SIGNED_NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)
