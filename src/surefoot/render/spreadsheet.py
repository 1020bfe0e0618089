"""CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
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
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def may_be_ours(path: Path) -> bool:
    """Whether a CSV file begins as `csv_text` does. Editors and spreadsheets keep that mark when they save it again."""
    with path.open("rb") as file:
        return file.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8


def unescaped(cell: str) -> str:
    """The text that `csv_text` was given."""
    return _ESCAPE.sub(r"\1", cell)


def _cell(value: Any) -> str:
    """A value as text that no spreadsheet evaluates: an apostrophe goes before whatever could start a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return text if _SIGNED_NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)
