"""Telling a value that a field has only reformatted from one that it has changed."""

import re
from decimal import Decimal, InvalidOperation


def same_value(wanted: str, actual: str) -> bool:
    """Whether the page only reformatted the text: spacing, case, a mask's signs and prefix, a number's form."""
    if "".join(wanted.split()) == "".join(actual.split()):
        return True
    if (number := as_number(wanted)) is not None and "." in wanted + actual and as_number(actual) is not None:
        return number == as_number(actual)
    given, held = (re.sub(r"[\W_]", "", text.casefold()) for text in (wanted, actual))
    if not given:
        return not wanted and len(held) <= 3 and "_" in actual
    country_code = actual.startswith("+") and held.endswith(given) and len(held) - len(given) <= 3
    # A mask may add signs of its own, but a field that drops some (a minus, an apostrophe) has changed the text.
    signs, kept = (re.findall(r"^-|[^\w\s()./+-]", text) for text in (wanted, actual))
    return (held == given or country_code) and (set(signs) <= set(kept) or (given.isdigit() and "-" not in signs))


def as_number(text: str) -> Decimal | None:
    try:
        return Decimal(re.sub(r"[\s,$€£%]", "", text)) if re.search(r"\d", text) else None
    except InvalidOperation:
        return None
