"""Dates and times, as callers write them and as fields want them."""

import re
from datetime import date, time
from typing import NamedTuple

from surefoot.engine.observe.reading.values import Unreadable, parse_date

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(?:^|[T, ]+)(\d\d?)(?::(\d\d)(?::(\d\d))?\s*|\s*(?=[ap]))(?:([ap])\.?m\.?)?$", re.IGNORECASE)
_TWELVE_HOURS = re.compile(r"(?i)(hh?|--|__):(mm|--|__) ?(aa?|tt|--|__|am(/pm)?|\(a\|p\)m)")
_ONLY_A_DATE = re.compile(r"(?:\w+\.?, )?\w+\W{1,2}\w+\W{1,2}\d+\.?|\d{4}[年년] ?\d+[月월] ?\d+[日일] ?(?:\(\w\))?")
_PART = r"(?P<{0}>(?P<{0}_letter>[^\W\d_])(?P={0}_letter){{0,3}})"
_DATE_PATTERN = re.compile(
    rf"(?<!\w){_PART.format('first')}(?P<gap>[-./ ]+){_PART.format('second')}(?P=gap){_PART.format('third')}(?!\w)"
)


class Moment(NamedTuple):
    day: date | None
    clock: time | None

    def part(self, name: str, *, twelve_hours: bool) -> str | None:
        """What to type into one section of a field, if this says."""
        parts: dict[str, str] = {}
        if day := self.day:
            parts |= {"year": f"{day.year:04}", "month": f"{day.month:02}", "day": f"{day.day:02}"}
        if (clock := self.clock) is not None:
            hour = (clock.hour % 12 or 12) if twelve_hours else clock.hour
            parts |= {"hour": f"{hour:02}", "minute": f"{clock.minute:02}", "second": f"{clock.second:02}"}
            parts["period"] = "AM" if clock.hour < 12 else "PM"
        return parts.get(name)

    def for_input(self, kind: str) -> str | None:
        """As the value of a native input of this type."""
        clock = self.clock and self.clock.isoformat("seconds" if self.clock.second else "minutes")
        if kind == "datetime-local" and self.day and clock:
            return f"{self.day}T{clock}"
        return {"date": self.day and not clock and str(self.day), "time": not self.day and clock}.get(kind) or None


def moment_in(text: str, order: str = "") -> Moment | None:
    """The date, the time or both that `text` is, if it is beyond doubt. `order` is "dmy" or "mdy", if that is known."""
    text, day, clock = " ".join(text.split()), None, None
    if len(text) > 40:
        return None
    try:
        if found := _TIME.search(text):
            hour = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
            text, clock = text[: found.start()], time(hour, int(found[2] or 0), int(found[3] or 0))
        if text and not _ONLY_A_DATE.fullmatch(text):
            return None
        day = date.fromisoformat(parse_date(text, order)) if text else None
    except (Unreadable, ValueError):
        return None
    return Moment(day, clock) if day or clock is not None else None


def same_moment(wanted: str, actual: str) -> bool | None:
    """None unless `wanted` is a date or a time beyond doubt."""
    if (moment := moment_in(wanted)) is None:
        return None
    readings = {each for order in ("dmy", "mdy") if (each := moment_in(actual, order))}
    if not readings:
        return None
    return any(each.day == moment.day and (each.clock or time()) == (moment.clock or time()) for each in readings)


def as_field_asks(text: str, hints: str) -> str:
    """An ISO date or time, in the form that a hint such as "mm/dd/yyyy", "TT.MM.JJJJ" or "hh:mm aa" gives."""
    moment = moment_in(text)
    if moment and moment.clock and not moment.day and _TWELVE_HOURS.match(hints):
        return "{}:{} {}".format(*(moment.part(each, twelve_hours=True) for each in ("hour", "minute", "period")))
    form = next(filter(None, map(_date_form, _DATE_PATTERN.finditer(hints.lower()))), None)
    return moment.day.strftime(form) if form and _ISO_DATE.fullmatch(text) and moment and moment.day else text


def _date_form(pattern: re.Match[str]) -> str | None:
    """Each language has its own letters, but four of one are the year, and only "mm" ever puts the month first."""
    first, second, third = parts = pattern.group("first", "second", "third")
    if len({each[0] for each in parts}) < 3 or len(second) > 2:
        return None
    if (len(first) == 4 and len(third) < 3) or first in "年년":
        codes = ("%Y", "%d", "%m") if third[0] == "m" else ("%Y", "%m", "%d")
    elif len(first) < 3 and (len(third) == 4 or third in ("yy", "jj", "aa")):
        codes = (*(("%m", "%d") if first[0] == "m" else ("%d", "%m")), "%Y" if len(third) == 4 else "%y")
    else:
        return None
    return pattern["gap"].join(codes)
