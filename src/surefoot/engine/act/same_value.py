"""Telling a value that a field has only reformatted from one that it has changed.

Grouping, padding, case, a mask's punctuation and a decimal mark may change. Digits' worth, sign and order may not.
"""

import re
from decimal import Decimal
from typing import NamedTuple

from surefoot.engine.act.calendar import moment_in, same_moment
from surefoot.engine.values.multipliers import may_multiply
from surefoot.engine.values.numbers import readings

_AMOUNT = re.compile(
    r"(?P<sign>-?)\s*(?P<before>[^\w\s.,()+/-]{0,2}|[A-Z]{1,3} ?[$]?|kr\.? ?)\s*(?P<inner>-?)"
    r"(?P<digits>\d[\d.,' ]*?|[.,]\d+)\s*(?P<after>[^\w\s.,()/-]{0,2}|[^\W\d][^\d]{0,12})"
)
_NUMERIC_DATE = re.compile(r"(?:\d\d?([-/.]) ?\d\d?\1 ?\d{2,4}|\d{4}([-/.])\d\d?\2\d\d?)(?![-\d])")


class _Amount(NamedTuple):
    readings: tuple[Decimal, ...]
    """With a point as the decimal mark first. Only a text such as 1,250 has two."""
    unit: str
    scaled: bool
    """Whether its unit may multiply it."""


def same_value(wanted: str, actual: str) -> bool:
    if wanted.split() == actual.split():
        return True
    if (same := same_moment(wanted, actual)) is not None:
        return same
    given, held = _amount(wanted), _amount(actual)
    if given and held and given.scaled == held.scaled and not (given.unit and held.unit and given.unit != held.unit):
        # Where the text itself can be read in two ways, the page must have kept the usual reading.
        return given.readings[0] in held.readings[: 1 if len(given.readings) > 1 else 2]
    if given and (held or re.search(r"[.,]|^-", wanted)):
        return False
    return _same_but_for_a_mask(wanted, actual)


def as_number(text: str) -> Decimal | None:
    amount = _amount(text)
    return None if amount is None else Decimal("NaN") if amount.scaled else amount.readings[0]


def _amount(text: str) -> _Amount | None:
    found = _AMOUNT.fullmatch(re.sub(r"\s", " ", text).replace("−", "-").replace("’", "'").strip().removeprefix("+"))
    if found is None or not (worths := dict.fromkeys(readings(found["digits"]).values())):
        return None
    signed = (each.copy_negate() if found["sign"] or found["inner"] else each for each in worths)
    unit = "".join((found["before"] + found["after"]).split()).casefold()
    return _Amount(tuple(signed), unit, may_multiply(found["before"], found.string[found.end("digits") :]))


def _same_but_for_a_mask(wanted: str, actual: str) -> bool:
    given, held = (re.sub(r"[\W_]", "", text.casefold()) for text in (wanted, actual))
    if not given:
        return "".join(wanted.split()) == "".join(actual.split()) or (not wanted and len(held) <= 3 and "_" in actual)
    country_code = actual.startswith("+") and held.endswith(given) and len(held) - len(given) <= 3
    # In a date, a time or an address of numbers, the signs say what each digit is worth.
    parts, now = ([each.lstrip("0") for each in re.findall(r"\d+", text)] for text in (wanted, actual))
    if (moment_in(wanted) or re.fullmatch(r"\d{1,4}([/:.]\d{1,4})+", wanted)) and len(now) > 1:
        return parts == now
    if _NUMERIC_DATE.match(wanted) and len(now) > 1:
        return parts == now and re.sub(r"\d", "", given) == re.sub(r"\d", "", held)
    # A mask may add signs of its own, but a field that drops some (a minus, a point in a name) has changed the text.
    may_go = r"\s()./+-" if given.isdigit() else r"\s()/-"
    signs, kept = (set(re.findall(rf"^-|[^\w{may_go}]", text)) for text in (wanted, actual))
    return (held == given or country_code) and signs <= kept and ("-" in kept) <= ("-" in signs)
