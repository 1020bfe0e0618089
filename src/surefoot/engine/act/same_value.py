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
_DIGIT_GROUPS = re.compile(r"\d+(?:[\W_]+\d+)+")
_SHORTEST_PHONE_NUMBER = 7
_SHORTEST_POSTCODE = 5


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
    return _same_but_for_a_mask(wanted, actual) and _keeps_numbers_apart(wanted, actual)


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


def _keeps_numbers_apart(wanted: str, actual: str) -> bool:
    """The parts of a fraction, a range or a list must stay apart, and a fraction must not become a range."""
    held = _spelled_out(actual)
    return all(
        _is_code(found) or re.search(rf"(?<!\d){re.escape(_spelled_out(found[0]))}(?!\d)", held)
        for found in _DIGIT_GROUPS.finditer(wanted)
    )


def _spelled_out(text: str) -> str:
    """Without padding, and with one spelling for each sign."""
    tight = re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.split()))
    return re.sub(r"(?<![\d.,])0+(?=\d)", "", tight.translate(str.maketrans("–−⁄", "--/")))


def _is_code(found: re.Match[str]) -> bool:
    """Whether these groups of digits are one phone number, account, postcode or date, which a mask may regroup."""
    groups, signs = re.findall(r"\d+", found[0]), {each.strip() for each in re.findall(r"\D+", found[0])}
    digits, has_words = sum(map(len, groups)), any(map(str.isalpha, found.string))
    if signs == {""}:
        return digits >= _SHORTEST_POSTCODE or found.string[: found.start()][-1:].isalpha()
    if len(groups) > 2:
        return digits >= _SHORTEST_PHONE_NUMBER or (len(signs) == 1 and digits >= 2 * len(groups))
    low, high = groups
    if has_words:
        return False
    is_range = low.endswith("0") and high.endswith("0") and (len(low), low) < (len(high), high)
    return (low.startswith("0") and len(low) > 1) or (digits >= _SHORTEST_PHONE_NUMBER and not is_range)
