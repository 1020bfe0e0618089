"""What the text around a list says of its length, in any language that has digits."""

import re
from dataclasses import dataclass

_NUMBER = r"(?<![\d.,/:-])(\d{1,3}(?:[,.'\u202f\xa0 ]\d{3})+(?!\d)|\d+)"
_LATER_NUMBER = r"(\d{1,3}(?:[,.'\u202f\xa0 ]\d{3})+(?!\d)|\d+)"
_TO = r"\s*(?:[-–—~～〜…]|\.\.\.?|through|[^\W\d]{1,4}\b|[至到])\s*"
_OF = r"(?:\b(?:of|von|de|sur|di|su|van|av|af|z|ze|od|из|з|от|από|dari|trong)\b|/|共|全)"
_ABOUT = r"about|approx|around|over|more|least|many|etwa|ca\.|environ|plus de|más|~|约|約"
_RANGE = re.compile(rf"{_NUMBER}{_TO}{_LATER_NUMBER}(?![\d:/-]\d{{3}}-)(?:(\D{{1,32}}?){_LATER_NUMBER}(\+?))?")
_TOTAL_FIRST = re.compile(rf"{_NUMBER}\s*\D{{0,4}}(?:中|중)\D{{0,3}}$|(?:共|全|총)\s*{_LATER_NUMBER}\D{{0,6}}$")
_PART = re.compile(rf"(\w+:?\s*)?{_NUMBER}\s*{_OF}\s*{_LATER_NUMBER}(?![+/\d])\s*(\w*)", re.IGNORECASE)
_THINGS = (
    r"results?|records?|rows?|items?|entries|matches|total|ergebnisse|einträge|treffer|résultats|resultados|"
    r"risultati|resultaten|wyników|записей|результат\w*|件|条"
)
_COUNT = re.compile(
    rf"(?:^|\b(?:found|total|showing|共|全)\s*)\(?{_NUMBER}\s*(?:{_THINGS})(?: found| in total| total)?\W*$"
    rf"|^(?:total(?: (?:{_THINGS}))?(?<!^total)|(?:{_THINGS})(?<!total)):\s*{_LATER_NUMBER}$",
    re.IGNORECASE | re.MULTILINE,
)
_PAGE = re.compile(r"pag[ei]|pág|seite|sid[ae]|sivu|stron|strán|стран|ページ|页|頁|페이지", re.IGNORECASE)
_YEARS = range(1990, 2100)


@dataclass(frozen=True, slots=True)
class Stated:
    total: int | None = None
    exact: bool = False
    """Whether the total is certainly this list's, so that more rows than that are wrong too."""
    first: int | None = None
    """The place of the page's first row, counting from 1."""
    page: int | None = None
    pages: int | None = None
    numbers: frozenset[int] = frozenset()
    """All that stand before a word, as in "230 books". One that agrees with the rows bears them out."""


def stated_in(text: str, shown: int) -> Stated:
    """`shown` is how many rows the page has."""
    first, total = _range_in(text, shown)
    page = pages = None
    for found in _PART.finditer(text):
        part, whole, words = _worth(found[2]), _worth(found[3]), f"{found[1] or ''} {found[4]}"
        if _PAGE.search(words) and 0 < part <= whole and first is None:
            page, pages = page or part, pages or whole
        elif (
            part == shown <= whole and total is None and first is None and "/" not in found[0] and "select" not in words
        ):
            total = whole
    exact = total is not None
    counts = (_worth(found[1] or found[2]) for found in _COUNT.finditer(text))
    total = total if exact else next((each for each in counts if each >= shown), None)
    numbers = frozenset(map(_worth, re.findall(rf"{_NUMBER}(?= ?[^\W\d]|\))", text)))
    return Stated(total, exact, first, page, pages, numbers)


def _range_in(text: str, shown: int) -> tuple[int | None, int | None]:
    """As in "26–50 of 230". A range that is not as long as the page counts only with a word for "of"."""
    for start in re.finditer(r"(?<![\d.,])\d", text):
        if (found := _RANGE.match(text, start.start())) is None:
            continue
        first, last, between = _worth(found[1]), _worth(found[2]), found[3] or ""
        says_of = bool(re.search(_OF, between, re.IGNORECASE))
        before = _TOTAL_FIRST.search(text[max(0, found.start() - 24) : found.start()])
        total = _worth(before[1] or before[2]) if before else _worth(found[4]) if found[4] else None
        to = text[found.end(1) : found.start(2)]
        if not 0 < first <= last or re.search(_OF, to) or _PAGE.search(to):
            continue
        if (
            total is not None
            and total >= last
            and (says_of or before or (last - first + 1 == shown and total not in _YEARS and "\n" not in between))
        ):
            return first, None if found[5] or re.search(_ABOUT, between, re.IGNORECASE) else total
        if last - first + 1 == shown > 1 and (says_of or re.match(rf"\s*{_OF}", text[found.end(2) :])):
            return first, None
    return None, None


def _worth(digits: str) -> int:
    return int(re.sub(r"\D", "", digits)[:15])
