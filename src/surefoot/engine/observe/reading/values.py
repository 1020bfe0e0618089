"""Numbers, dates and truth values as pages write them. What could be read in two ways is refused, with the reason."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date, datetime, time

from surefoot.engine.observe.reading import languages
from surefoot.engine.observe.reading.scale import power_of
from surefoot.engine.observe.reading.terms import fold
from surefoot.engine.values.numbers import readings


class Unreadable(ValueError):
    """The message completes a sentence that begins with the raw text."""


class Ambiguous(Unreadable):
    pass


_NUMBER = re.compile(r"(?:\d|(?<![\w.])\.(?=\d))(?:\d|[.,'’](?=\d)| (?=\d{3}(?!\d)))*(?:[eE][-+]?\d{1,2}\b)?")
_FOOTNOTE_OR_POWER = re.compile(r"\[\w{1,3}\]|(?<=[^\W\d])[²³]|(?<=[ck]m)[23]\b")
_STRUCK = re.compile("~~.*?~~")
_SHIFTED_DIGITS = re.compile(r"(\d[\d.,]*?)[.,]?([⁰¹²³⁴-⁹₀-₉⁺⁻]+)")

_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<!\d)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DAY_MONTH = re.compile(
    r"(?<!\d)(\d\d?)(?:st|nd|rd|th|er|o)?[-. ]*(?:of |de |d’)?([^\W\d]{3,})[-., ]*(?:del? )?(\d{4})"
)
_MONTH_DAY = re.compile(r"\b([a-z]{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})")
_TIME = re.compile(
    r"(?<![\d:+-])(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?|(?= ?[ap]\.?m\b)) ?(?:([ap])\.?m\b\.?)?"
    r" ?(z\b|utc|gmt)? ?([-+]\d\d:?\d\d)?"
)
_TRUTH = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "x", "✓", "✔", "checked", "ja", "oui", "si", "是", "はい"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "✗", "✘", "unchecked", "nein", "non", "否", "いいえ"), False),
}


def decimal_mark(texts: Iterable[str]) -> str:
    """The decimal mark that a column of numbers shows beyond doubt, or ""."""
    fitting = [readings(number) for text in texts for number in _NUMBER.findall(_plain(text))]
    marks = {mark for each in fitting if len(each) == 1 for mark in each}
    return marks.pop() if len(marks) == 1 else ""


def parse_number(text: str, mark: str = "", language: str = "") -> int | float:
    """The one number in `text`. `mark` is the decimal mark, if it is known."""
    text = _plain(_with_raised_cents(_STRUCK.sub("", text) if re.search(r"\d", _STRUCK.sub("", text)) else text))
    matches = list(_NUMBER.finditer(text))
    if len(matches) != 1:
        raise Ambiguous("holds several numbers; point at just one") if matches else Unreadable("holds no number")
    before, digits, after = text[: matches[0].start()], matches[0][0], text[matches[0].end() :]
    if (power := power_of(before, after, language)) is None:
        raise Ambiguous("has what may be a unit or a multiplier; read it as a string")
    worths = readings(digits)
    if not mark and len(set(worths.values())) > 1:
        mark = _mark_by_custom(digits, before, language, scaled=bool(power))
    mark = mark or decimal_mark([digits])
    if (number := worths.get(mark or ".")) is None:
        raise Unreadable(f'is not a number with "{mark}" as its decimal mark' if mark else "is not a number")
    number = number.scaleb(power)
    # Accountants write a negative amount in brackets, and some systems put the sign last.
    bracketed = re.fullmatch(r"\W*\(\W*", before) and re.fullmatch(r"\W*\)\W*", after) and "." in digits + mark
    if re.search(r"(?:^|[\s(:$€£¥])-(?:[^\w\s]|[A-Z]{3} ?)?$|^- \W?$", before) or after == "-" or bracketed:
        number = -number
    return int(number) if number == number.to_integral_value() else float(number)


def date_order(texts: Iterable[str]) -> str:
    """ "dmy" or "mdy" when a column of dates shows its order beyond doubt, or ""."""
    pairs = [(int(found[0]), int(found[2])) for text in texts for found in _YEAR_LAST.findall(text)]
    orders = {"dmy" if first > 12 else "mdy" for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else ""


def parse_date(text: str, order: str = "", language: str = "") -> str:
    """The one date in `text`, in ISO 8601. `order` is "dmy" or "mdy", if it is known."""
    text = fold(_plain(text))
    found = [(int(year), int(month), int(day)) for year, month, day in _YEAR_FIRST.findall(text)]
    found += [_numeric_date(*parts, order=order) for parts in _YEAR_LAST.findall(_YEAR_FIRST.sub(" ", text))]
    named = _DAY_MONTH.findall(text) + [(day, name, year) for name, day, year in _MONTH_DAY.findall(text)]
    found += [
        (int(year), month, int(day)) for day, name, year in named if (month := languages.month_starting(name, language))
    ]
    if len(set(found)) > 1 or (named and re.search(r"(?<![\d:])\d\d? ?(?:-|to) ?\d\d?,? (?:[a-z]{3}|\d{4})", text)):
        raise Ambiguous("holds several dates; point at just one")
    if not found:
        raise Unreadable("is not a date with a day, a month and a year")
    try:
        return date(*found[0]).isoformat()
    except ValueError:
        raise Unreadable("is not a date of the calendar") from None


def parse_datetime(text: str, order: str = "", language: str = "") -> str:
    """As `parse_date`, with the time of day. It has an offset only if the page gives one."""
    day = date.fromisoformat(parse_date(text, order, language))
    times = _TIME.findall(_with_a_western_clock(fold(_plain(text))))
    if len(times) != 1:
        raise Ambiguous("holds several times") if times else Unreadable('has no time of day; use format "date"')
    hour, minute, second, half, utc, offset = times[0]
    hour = int(hour) % 12 + (12 if half == "p" else 0) if half else int(hour)
    try:
        clock = time.fromisoformat(f"{hour:02}:{minute or '00'}:{second or '00'}{offset or ('Z' if utc else '')}")
    except ValueError:
        raise Unreadable("is not a time of day") from None
    return datetime.combine(day, clock).isoformat()


def parse_boolean(text: str) -> bool:
    if (truth := _TRUTH.get(fold(text).strip(" .\ufe0f"))) is None:
        raise Unreadable("is neither yes nor no; read it as a string")
    return truth


def _with_raised_cents(text: str) -> str:
    """Two raised digits after a sum of money are its cents. After anything else they may be a power or a footnote."""
    if not (found := _SHIFTED_DIGITS.search(text)):
        return text
    if len(found[2]) != 2 or not any(unicodedata.category(each) == "Sc" for each in text):
        raise Ambiguous(
            "has raised or lowered digits, which may be a power, a footnote or a fraction; read it as a string"
        )
    return text.replace(found[0], f"{re.sub('[.,]', '', found[1])}.{found[2]}")


def _with_a_western_clock(text: str) -> str:
    """East Asian times name their units, and put the half of the day first."""
    text = re.sub(r"(\d\d?)[時时시] ?(\d\d?)[分분]", lambda found: f"{found[1]}:{found[2]:0>2}", text)
    text = re.sub(r"(?:午前|上午|오전) ?([\d:]{4,8})", r" \1 am ", text)
    return re.sub(r"(?:午後|下午|오후) ?([\d:]{4,8})", r" \1 pm ", text)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", _FOOTNOTE_OR_POWER.sub("", text))
    return re.sub("[−–‑]", "-", text).strip()


def _mark_by_custom(digits: str, before: str, language: str, scaled: bool) -> str:
    """Settle "1,234" only where currency or language make it a thousand, the reading that is far more common."""
    group = languages.group_mark(language) or "," * (before.strip(" (-") in ("$", "£", "¥"))
    if "," in digits and group == ",":
        return "."
    if "." in digits and group == "." and not scaled:
        return ","
    whole, fraction = re.split("[.,]", digits)
    raise Ambiguous(f'could be {whole}{fraction} or {whole}.{fraction}; give the field "decimal": "." or ","')


def _numeric_date(first: str, separator: str, second: str, year: str, *, order: str) -> tuple[int, int, int]:
    if len(year) == 2:
        raise Ambiguous("has a year of two digits; read it as a string")
    one, other = int(first), int(second)
    if not order and one != other and max(one, other) <= 12 and separator != ".":  # Dots mean day first everywhere.
        raise Ambiguous('could have its day or its month first; give the field "order": "dmy" or "mdy"')
    return (int(year), one, other) if order == "mdy" or (not order and other > 12) else (int(year), other, one)
