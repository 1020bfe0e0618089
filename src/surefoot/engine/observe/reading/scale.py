"""The power of ten that the word after a number stands for."""

import re

from surefoot.engine.observe.reading import languages
from surefoot.engine.observe.reading.terms import fold
from surefoot.engine.values.multipliers import ends_in_money, may_multiply, starts_with_money

_ANYWHERE = re.compile(r"(?:(?P<k>K|\s*k)|\s*(?i:bn))\b(?!-\w)")
_MYRIADS = {"万": 4, "萬": 4, "만": 4, "億": 8, "亿": 8, "억": 8}
_WITHIN_A_MYRIAD = {"十": 1, "百": 2, "千": 3, "십": 1, "백": 2, "천": 3}
_EAST_ASIAN = re.compile(r"\s*([十百千십백천]?)([万萬만]?[億亿억]?)([兆조]?)")
_COUNTED = re.compile(r"$|\W|[円元圓人件名원명]")
"""What may follow 千 where it is no part of a unit, as it is of 千克."""
_NUMERAL = re.compile("[一二三四五六七八九]")


def power_of(before: str, after: str, language: str) -> int | None:
    """0 if nothing multiplies the number, and None if something may."""
    power, rest = _east_asian(after, language) or _worded(before, after, language) or (0, after)
    return None if may_multiply(before, rest) or (power and _NUMERAL.match(rest)) else power


def _east_asian(after: str, language: str) -> tuple[int, str] | None:
    found = _EAST_ASIAN.match(after)
    if not found or not any(found.groups()):
        return None
    (small, myriads, largest), rest = found.groups(), after[found.end() :]
    # 兆 is a million on the Chinese mainland, and 조 also numbers the articles of a law.
    if largest and not (rest.startswith(("円", "원", " 원")) or languages.multipliers(language).get(largest) == 12):
        return None
    if not (myriads or largest or _COUNTED.match(rest)):
        return None
    return _WITHIN_A_MYRIAD.get(small, 0) + sum(_MYRIADS[each] for each in myriads) + 12 * bool(largest), rest


def _worded(before: str, after: str, language: str) -> tuple[int, str] | None:
    """The page's language comes first: a German "Billion" is an English trillion."""
    if found := _ANYWHERE.match(after):
        return 3 if found["k"] else 9, after[found.end() :]
    words = " ".join(fold(after).split())
    for each in (language, "en"):
        for word, power in languages.multipliers(each).items():
            if not (found := re.match(rf"{re.escape(word.rstrip('.'))}s?(?!\w|-\w|\.-\w)(\.?)", words)):
                continue
            rest = words[found.end() :]
            is_a_sum = ends_in_money(before) or starts_with_money(rest)
            if len(word) == 1:  # A lone letter may be a unit, and only French "M" is French.
                is_sure = is_a_sum and each == language
            else:  # Without its point, "Bio" is a word of its own.
                is_sure = is_a_sum or bool(found[1]) or not word.endswith(".") or not rest
            if is_sure:
                return power, rest
    return None
