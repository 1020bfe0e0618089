"""Show a number as a spreadsheet's format code does (ECMA-376, part 1, 18.8.31), or refuse to.

The result is typed into somebody's site, so a code that is not wholly understood raises. The packages that do this
job guess, and give 04032024 for DD.MM.YYYY, or 9:04:60 for five past nine.
"""

import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

_BY_REGION = "[$-F800]"
BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: f"{_BY_REGION}yyyy-mm-dd",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: f"{_BY_REGION}yyyy-mm-dd hh:mm",
    37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)",
    39: "#,##0.00;(#,##0.00)",
    40: "#,##0.00;(#,##0.00)",
    41: '#,##0;(#,##0);"-"',
    43: '#,##0.00;(#,##0.00);"-"',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    49: "@",
}
"""The codes that a file gives by number alone. The others differ from country to country."""

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|(?<=s)\.0+|y+|m+|d+|h+|s+|.', re.IGNORECASE | re.DOTALL)
_COLOUR = re.compile(r"\[(black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_CURRENCY = re.compile(r"\[\$([^-\]]*)(?:-(.+))?\]")
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_TIME_PART = re.compile(r"y+|m+|d+|h+|s+|am/pm|\[(h+|m+|s+)\]", re.IGNORECASE)
_REGIONAL = re.compile(r"\[\$-(F800|x-sysdate|(?P<time>F400|x-systime))\]", re.IGNORECASE)
_GREGORIAN = re.compile(r"(0?10[01]|0?0?0?[01])?[0-9a-f]{4}|[0-9a-f]{1,3}|[a-z]{2,3}(-[a-z]+)*|x-\w+", re.IGNORECASE)
"""A locale that asks for no other calendar, and no other digits."""
_ENGLISH = re.compile(r"[0-9a-f]*09|en(-\w+)*", re.IGNORECASE)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_DIGITS = ("0", "#", "?")
_DAY_ZERO = datetime(1899, 12, 30)
_MARCH_1900 = 61
"""Spreadsheet programs disagree by a day on the dates before it."""


class Unshowable(Exception):
    """The message says why, and how to mend the cell."""


class _Unknown(Exception):
    """A part of a code that is not understood."""


def show(number: float, code: str, *, from_1904: bool = False) -> str:
    if not abs(number) < 1e15:
        raise Unshowable("has a number of more than the 15 digits that a sheet keeps. Enter it as text")
    value = Decimal(f"{number:.15g}")
    if (regional := _REGIONAL.search(code)) and code not in BUILT_IN.values():
        code = "hh:mm:ss" if regional["time"] else BUILT_IN[14]
    try:
        tokens, value = _section(code, value)
        if any(map(_TIME_PART.fullmatch, tokens)):
            return _moment(value, tokens, from_1904).strip()
        return _number(value, tokens).strip()
    except _Unknown:
        raise _unknown(code) from None


def is_regional(code: str) -> bool:
    """Whether the format is a date or a time "as this computer writes it". It is given as in ISO 8601."""
    return bool(_REGIONAL.search(code))


def check_text(code: str) -> None:
    """Refuse a format that adds to a text, or hides it."""
    sections = _sections(code)
    tokens = sections[-1]
    if len(sections) == 4 or "@" in tokens:
        adding = [each for each in tokens if each[0] not in "_*[" and each.strip('\\" ')]
        if [each.lower() for each in adding] not in (["@"], ["general"]):
            raise _unknown(code)


def serial(stamp: str) -> float:
    """The number of a date that a file stores as ISO 8601."""
    moment = datetime.fromisoformat(stamp if "-" in stamp else f"{_DAY_ZERO.date()}T{stamp.removeprefix('T')}")
    return (moment.replace(tzinfo=None) - _DAY_ZERO) / timedelta(days=1)


def _unknown(code: str) -> Unshowable:
    return Unshowable(f"has the format {code}, which Surefoot cannot show. Choose another, or save the sheet as CSV")


def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        elif not _COLOUR.fullmatch(token):
            sections[-1].append(token)
    return sections


def _section(code: str, value: Decimal) -> tuple[list[str], Decimal]:
    """The part of the code that applies, and the value without its sign if that part writes its own."""
    sections = [tokens for tokens in _sections(code)[:3] if "@" not in tokens] or [["General"]]
    if any(_CONDITION.fullmatch(token) for tokens in sections for token in tokens):
        for tokens in sections if value > 0 else []:
            test = _CONDITION.fullmatch(tokens[0]) if tokens else None
            if not test or _COMPARE[test[1]](value, Decimal(test[2])):
                return tokens[bool(test) :], value
        raise _Unknown
    if value < 0 and len(sections) > 1:
        return sections[1], -value
    return sections[2 if value == 0 and len(sections) > 2 else 0], value


def _literal(token: str) -> str:
    if token[0] in '"\\':
        return token[1:-1] if token[0] == '"' else token[1:]
    if token[0] in "_*":  # Padding.
        return " " * (token[0] == "_")
    if currency := _CURRENCY.fullmatch(token):
        if currency[2] and not _GREGORIAN.fullmatch(currency[2]):
            raise _Unknown
        return currency[1]
    if token[0] == "[" or (token.isascii() and token.isalnum()):
        raise _Unknown
    return token


def _number(value: Decimal, tokens: list[str]) -> str:
    sign = "-" if value < 0 else ""
    places = [place for place, token in enumerate(tokens) if token in _DIGITS]
    if not places:
        plain = f"{abs(value):f}"
        text = "".join(plain if each.lower() == "general" else _literal(each) for each in tokens)
        return text and sign + text
    point = tokens.index(".") if "." in tokens else len(tokens)
    if "/" in tokens or tokens.count(".") > 1:
        raise _Unknown
    whole, decimals = [each for each in places if each < point], [each for each in places if each > point]
    commas = [place for place, token in enumerate(tokens) if token == ","]
    grouping = [place for place in commas if whole and whole[0] < place < whole[-1]]
    scaling = [place for place in commas if place > places[-1] and set(tokens[places[-1] + 1 : place]) <= {","}]
    if not whole or len(decimals) > 12 or len(grouping) + len(scaling) < len(commas):
        raise _Unknown
    scaled = abs(value).scaleb(2 * tokens.count("%") - 3 * len(scaling))
    rounded = scaled.quantize(Decimal(1).scaleb(-len(decimals)), ROUND_HALF_UP, Context(prec=60))
    before, _, after = f"{rounded:f}".partition(".")
    least = next((len(whole) - index for index, place in enumerate(whole) if tokens[place] == "0"), 0)
    digits = list(before.lstrip("0").zfill(least))
    if grouping:
        digits = [digit + "," * (left > 0 and left % 3 == 0) for left, digit in enumerate(digits[::-1])][::-1]
    texts = dict.fromkeys(places + commas, "")
    for place in reversed(whole[1:]):
        texts[place] = digits.pop() if digits else ""
    texts[whole[0]] = "".join(digits)
    kept = max((index + 1 for index, place in enumerate(decimals) if tokens[place] == "0"), default=0)
    texts |= zip(decimals, after.rstrip("0").ljust(kept, "0"), strict=False)
    return sign * bool(rounded) + "".join(
        texts[at] if at in texts else _literal(each) for at, each in enumerate(tokens)
    )


def _moment(value: Decimal, tokens: list[str], from_1904: bool) -> str:
    parts = [(place, token.lower()) for place, token in enumerate(tokens) if _TIME_PART.fullmatch(token)]
    kinds = ["", *(part.lstrip("[")[0] for _, part in parts), ""]
    precision = max((len(token) - 1 for token in tokens if token.startswith(".0")), default=0)
    seconds = (value * 86400).quantize(Decimal(1).scaleb(-min(precision, 3)), ROUND_HALF_UP)
    days = int(seconds // 86400) + 1462 * from_1904
    if value < 0 or days > (datetime.max - _DAY_ZERO).days:
        raise Unshowable("shows ##### in place of a date or a time. Mend the cell")
    moment = _DAY_ZERO + timedelta(days, int(seconds % 86400))
    locales = [found[2] for token in tokens if (found := _CURRENCY.fullmatch(token)) and found[2]]
    english = all(map(_ENGLISH.fullmatch, locales))
    hour = (moment.hour % 12 or 12) if "a" in kinds else moment.hour
    texts = {place: f"{seconds % 1:.{precision}f}"[1:] for place, token in enumerate(tokens) if token.startswith(".0")}
    for index, (place, part) in enumerate(parts):
        kind, size = kinds[index + 1], len(part.strip("[]"))
        if part[0] == "[":
            texts[place] = f"{int(seconds // {'h': 3600, 'm': 60, 's': 1}[kind]):0{size}}"
        elif kind == "a":
            texts[place] = "AM" if moment.hour < 12 else "PM"
        elif kind in "hs" or (kind == "m" and size < 3 and (kinds[index] == "h" or kinds[index + 2] == "s")):
            texts[place] = f"{ {'h': hour, 'm': moment.minute, 's': moment.second}[kind]:0{min(size, 2)}}"
        elif days < _MARCH_1900:
            raise Unshowable("has a date before March 1900, on which spreadsheets disagree. Enter it as text")
        else:
            texts[place] = _date_part(moment, kind, size, english=english)
    return "".join(texts[place] if place in texts else _literal(token) for place, token in enumerate(tokens))


def _date_part(moment: datetime, kind: str, size: int, *, english: bool) -> str:
    if kind == "y":
        return str(moment.year)[0 if size > 2 else 2 :]
    if size < 3:
        return f"{moment.month if kind == 'm' else moment.day:0{size}}"
    if not english or size > 4:
        raise _Unknown
    name = _MONTHS.split()[moment.month - 1] if kind == "m" else _DAYS.split()[moment.weekday()]
    return name[:3] if size == 3 else name
