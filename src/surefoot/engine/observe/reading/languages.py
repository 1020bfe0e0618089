"""How each language writes months and numbers, from the Unicode locale data that Babel carries."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from surefoot.engine.observe.reading.terms import fold

if TYPE_CHECKING:
    from babel import Locale

_WIDESPREAD = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "ru", "tr")
"""Their months are known on any page, because many pages name no language, or the wrong one."""
_NOT_IN_BABEL = {"de": {"tsd.": 3}}


def month_starting(word: str, language: str = "") -> int | None:
    """The number of the one month whose name begins with this folded word. The page's own language comes first."""
    for languages in ((language,), ("en",), _WIDESPREAD):
        months = {number for each in languages for name, number in _months(each).items() if name.startswith(word)}
        if len(months) == 1:
            return months.pop()
    return None


def month_called(name: str) -> int | None:
    """The number of the month with just this name."""
    if not name.isalpha():
        return None
    return next(filter(None, (_months(each).get(fold(name)) for each in ("en", *_WIDESPREAD))), None)


def group_mark(language: str) -> str:
    """What stands between thousands, or "" if the language is not known."""
    locale = _locale(language)
    return locale.number_symbols["latn"]["group"] if locale else ""


@lru_cache(maxsize=32)
def multipliers(language: str) -> dict[str, int]:
    """The power of ten for each word such as "mio." or "milliards", longest first."""
    found = {}
    locale = _locale(language)
    for style in locale.compact_decimal_formats.values() if locale else ():
        for size, form in (each for plural in style.values() for each in plural.items()):
            if parts := re.fullmatch(r"(0+)\s?(\D+)", form.pattern.replace("'", "")):
                found[" ".join(fold(parts[2]).split())] = len(size) - len(parts[1])
    found |= _NOT_IN_BABEL.get(locale.language, {}) if locale else {}
    return {word: found[word] for word in sorted(found, key=len, reverse=True)}


@lru_cache(maxsize=32)
def _months(language: str) -> dict[str, int]:
    locale = _locale(language)
    forms = [use[width] for use in locale.months.values() for width in ("wide", "abbreviated")] if locale else []
    # Some languages put a particle before the name, as in "de març".
    return {re.split(r"[\s’]", fold(name).rstrip("."))[-1]: number for names in forms for number, name in names.items()}


@lru_cache(maxsize=32)
def _locale(language: str) -> "Locale | None":
    """`language` is whatever a page declares, such as "de-CH"."""
    import babel  # A server that is starting cannot spare the time.

    parts = re.findall("[A-Za-z0-9]+", language[:20])
    for count in range(len(parts), 0, -1):
        name = "_".join(parts[:count])
        # Babel has "zh-TW" only with its script, as "zh_Hant_TW".
        for each in (name, babel.core.get_global("likely_subtags").get(name[:2].lower() + name[2:].upper())):
            if each and babel.localedata.exists(each):
                return babel.Locale.parse(each)
    return None
