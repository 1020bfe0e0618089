"""What digits and their separators are worth. Exported tests have the same rule in `amountIn`."""

import re
from decimal import Decimal

NOT_BETWEEN_DIGITS = r"(?!(?<=\d)(?<!%\w\d)\d)"
"""A pattern, for Python and JavaScript, for a place in an address that splits no number. %20 is no number."""

_WRITTEN_WITH = {
    mark: re.compile(rf"(\d*|[1-9]\d{{0,2}}([{other}'’ ])(?:\d{{2,3}}\2)*\d{{3}}(?!e))(?:[{mark}](\d*))?(e[-+]?\d+)?")
    for mark, other in (".,", ",.")
}


def readings(digits: str) -> dict[str, Decimal]:
    """The worth of `digits` with each decimal mark that fits, the point first. Only such as 1,250 have two worths."""
    return {
        mark: Decimal(f"{''.join(filter(str.isdecimal, found[1])) or 0}.{found[3] or 0}{found[4] or ''}")
        for mark, pattern in _WRITTEN_WITH.items()
        if (found := pattern.fullmatch(digits.lower()))
    }
