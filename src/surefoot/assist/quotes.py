"""Whether a quote is in a text, and whether a value is in a quote. No model is asked."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal

from surefoot.engine.observe.reading.values import Unreadable, parse_date, parse_datetime, parse_number
from surefoot.engine.values.numbers import readings

_PLAIN = str.maketrans("‘’“”‐‑–−", "''\"\"----", "\u00ad\u200b\ufeff")
# Letters of the scripts that put spaces between words. In the others, a word may start anywhere.
_LETTER = r"[^\W\d_\u0e00-\u109f\u1780-\u17ff\u2e80-\ud7ff\uf900-\ufaff\uff66-\uff9f]"
_WORD = re.compile(r"[^\W\d_]+")
# A hyphen is a sign only where it starts a word, so that 5-10 is a range and A-12 a name.
_SIGN = r"(?<![\w-])-[$€£¥₹]?"
_NUMBER = re.compile(rf"(?P<sign>{_SIGN})?(?P<digits>\d+(?:[.,']\d+)*|(?<![\w.])\.\d+)")
_SPACED_NUMBER = re.compile(rf"(?P<sign>{_SIGN})?(?<![\d.,])(?P<digits>\d{{1,3}}(?: \d{{3}})+(?:[.,]\d+)?)(?!\d)")
# The page's locale is not known, so each reader is tried with each custom.
_READERS: list[tuple[Callable[[str, str], object], str]] = [
    *((parse_number, mark) for mark in ".,"),
    *((parse, order) for parse in (parse_date, parse_datetime) for order in ("dmy", "mdy")),
]
_GLUE = frozenset({"yes", "no", "not", "a", "an", "the", "is", "are", "was", "it", "and", "or", "of", "in", "on", "to"})


def normalise(text: str) -> str:
    """Even out what a model cannot be expected to copy: spacing, and the look of quotation marks and dashes."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_PLAIN).split())


def contains(text: str, part: str) -> bool:
    """Whether `part` stands in `text` without cutting a word or a number: 42 is not in 142, 42.50 or -42.

    Both must have been normalised.
    """
    if not part:
        return False
    before = after = ""
    if part[0].isdecimal():
        before = r"(?<!\d)(?<!\d[.,])"
    elif re.match(_LETTER, part[0]):
        before = f"(?<!{_LETTER})"
    if part[-1].isdecimal():
        after = r"(?![.,]?\d)"
    elif re.match(_LETTER, part[-1]):
        after = f"(?!{_LETTER})"
    matches = re.finditer(before + re.escape(part) + after, text)
    return any(not _loses_sign(text, match.start()) for match in matches)


def _loses_sign(text: str, start: int) -> bool:
    signed = (_NUMBER.match(text, position) for position in range(max(0, start - 2), start))
    return any(match and match["sign"] and match.start("digits") >= start for match in signed)


def states(quote: str, value: str | float) -> bool:
    """Whether the quote holds this very value. Case is free, and so is the way that a number is written."""
    if isinstance(value, str):
        return contains(quote.casefold(), normalise(value).casefold())
    return Decimal(str(value)) in numbers(quote)


def spells(quote: str, value: str | float) -> bool:
    """Whether the quote can be read as this value in another form: "3 March 2027" as an ISO date, "1.2k" as 1200."""
    for parse, custom in _READERS:
        with suppress(Unreadable):
            if parse(quote, custom) == value:
                return True
    return False


def covers(quotes: str, question: str, sentence: str) -> bool:
    """Whether a sentence brings no word or number of its own: each comes from the quotes or from the question."""
    known = f"{quotes} | {normalise(question)}".casefold()
    sentence = normalise(sentence).casefold()
    known_numbers = numbers(known)
    return all(word in _GLUE or contains(known, word) for word in _WORD.findall(sentence)) and all(
        _readings(match) & known_numbers for match in _NUMBER.finditer(sentence)
    )


def numbers(text: str) -> set[Decimal]:
    """Every number that the text can be read as holding. 1,234 gives two, since we do not know the page's locale."""
    matches = [*_NUMBER.finditer(text), *_SPACED_NUMBER.finditer(text)]
    return {reading for match in matches for reading in _readings(match)}


def _readings(match: re.Match[str]) -> set[Decimal]:
    if not (worths := readings(match["digits"]).values()):  # A date such as 1.3.2026, or a list such as 1,2,3.
        return {Decimal(piece) for piece in re.findall(r"\d+", match["digits"])}
    return {each.copy_negate() if match["sign"] else each for each in worths}
