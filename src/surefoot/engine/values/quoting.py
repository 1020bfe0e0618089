"""The makings of our messages, and page text inside them."""

import json
import re
from collections.abc import Sequence
from itertools import zip_longest

MAY_HAVE_LANDED = "It may have taken effect. Look before you repeat it."
_UNSEEN = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def clip(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def quote(text: str, longest: int = 200) -> str:
    """One line in double quotes, which nothing in `text` can close."""
    quoted = json.dumps(clip(text, longest), ensure_ascii=False)
    return _UNSEEN.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def from_difference(one: str, other: str, longest: int) -> tuple[str, str]:
    """Without the start that they share, where that would be all that a reader saw of them."""
    shared = next((at for at, pair in enumerate(zip_longest(one, other)) if pair[0] != pair[1]), 0)
    skipped = shared - longest // 4 if shared > longest // 2 else 0
    return ("…" + one[skipped:], "…" + other[skipped:]) if skipped else (one, other)


def quote_all(texts: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(quote(text, 60) for text in texts[:most]) + rest


def row_text(row: str | dict[str, str]) -> str:
    return quote(row if isinstance(row, str) else row.get("text") or " | ".join(filter(None, row.values())), 80)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
