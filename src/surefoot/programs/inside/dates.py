"""`strptime` that refuses what Python's does. Monty reads "1/2/24" by `%Y` as the year 24."""

import time
from typing import Any


class DateReader:
    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def strptime(self, text: str, form: str = "%a %b %d %H:%M:%S %Y") -> Any:
        found = self.owner.strptime(text, form)
        year = found.tm_year if hasattr(found, "tm_year") else getattr(found, "year", 1900)
        short_year = "%Y" in form and f"{year:04}" not in text
        if short_year or (text[:1].isspace() and not form[:1].isspace() and form[:2] != "%d"):
            raise ValueError(f"time data {text!r} does not match format {form!r}")
        return found


def date_reader(owner: Any) -> Any:
    return DateReader(owner) if type(owner).__name__ in ("type", "module") else owner


TIME = DateReader(time)
