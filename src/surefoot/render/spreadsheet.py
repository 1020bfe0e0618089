"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

# A spreadsheet that expects semicolons or tabs starts a new cell at one, and at a line break, whatever our quotes say.
_FORMULA = re.compile(r"""(^|[;\t\r\n])(?=[\s\x00-\x1f"\ufeff\u200b]*+[=+\-@＝＋－＠])""")
_SIGNED_NUMBER = re.compile(r"-\d+([.,]\d+)*")


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without it, Excel reads UTF-8 as the system's code page.
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> str:
    """A value as text that no spreadsheet evaluates: an apostrophe goes before whatever could start a formula."""
    text = value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)
    return text if _SIGNED_NUMBER.fullmatch(text) else _FORMULA.sub(r"\1'", text)
