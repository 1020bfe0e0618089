"""Whether a write is one that a plan has, apart from tokens and times, and if not, what has changed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import urlsplit

from surefoot.engine.values.changes import JobWrite, Outgoing
from surefoot.engine.values.quoting import from_difference, quote

_NAMES_AN_ID = re.compile(r"(^\??|[.\[])(_?ids?|pk|key|uuid)\W*\d*\W*$", re.IGNORECASE)
_COUNTS_EDITS = re.compile(r"version|revision|journal|updated|modified|etag|timestamp", re.IGNORECASE)
_LAG = 120
"""The seconds by which a page may take longer between reading the clock and sending, from one run to another."""
_BLOCK_KEY = re.compile(r'"key": ?"\w{5}",')
"""Draft.js gives each block of a text a random key whenever it loads."""
_MOST_OF = 0.8
_DAY = 86_400


def place_of(write: JobWrite) -> tuple[str, str]:
    return write.request.method, write.request.url


def ids_of(request: Outgoing) -> tuple[tuple[str, str], ...]:
    """What in a request says which record it is about, apart from its path."""
    return tuple(each for each in request.fields if _NAMES_AN_ID.search(each[0]))


def names_a_record(request: Outgoing) -> bool:
    return bool(ids_of(request)) or bool(re.search(r"/(?!v\d+(/|$))[^/]*\d", urlsplit(request.url).path))


def supersedes(later: JobWrite, draft: JobWrite) -> bool:
    """Whether a write sends the whole form that a draft sent."""
    names, earlier = ({name for name, _ in each.request.fields if name[:1] != "?"} for each in (later, draft))
    same_form = len(earlier & names) >= _MOST_OF * len(earlier) > 0 and ids_of(later.request) == ids_of(draft.request)
    sent, values = ({value.replace("\r", "") for _, value in each.request.fields} for each in (draft, later))
    set_anew = {each.field for each in later.changes if each not in draft.changes}
    kept = all(each.new in values or each.field in set_anew for each in draft.changes if each.new in sent)
    whole = later.request.form and any(each.new in sent and each.new for each in draft.changes)
    same = same_form and _numbers_in(later.request) == _numbers_in(draft.request)
    return draft.draft and kept and (same or whole)


def _numbers_in(request: Outgoing) -> list[str]:
    return re.findall(r"\d+", urlsplit(request.url).path)


def change_in_record(planned: JobWrite, now: JobWrite, ours: Sequence[JobWrite]) -> str | None:
    """How the record is not as the dry run saw it. `ours` are the plan's earlier writes to it."""
    set_by_us = {(each.field, each.new) for write in ours for each in write.changes}
    for was, is_now in zip(planned.changes, now.changes, strict=False):
        if was.field == is_now.field and was.old != is_now.old and (is_now.field, is_now.old) not in set_by_us:
            return _differs(was.field, was.old or "", is_now.old or "")
    cells = () if ours else (name for name in planned.cells if now.cells.get(name) not in (None, planned.cells[name]))
    return next((_differs(name, planned.cells[name], now.cells[name]) for name in cells), None)


def change_in_job(planned: JobWrite, now: JobWrite) -> str | None:
    """How the job sets the fields otherwise than it did."""
    was, is_now = ([(each.field, each.new) for each in write.changes] for write in (planned, now))
    if was == is_now:
        return None
    field, value = next((each for each in is_now if each not in was), None) or (None, "")
    return "it sets other fields" if field is None else f"it sets {quote(field, 40)} to {quote(value, 60)}"


def change_in_request(planned: JobWrite, now: JobWrite, ours: Sequence[JobWrite]) -> str | None:
    """A form also sends the fields that the job left alone."""
    typed = {each.new for each in (*planned.changes, *now.changes)}
    sent_by_us = {each for write in ours for each in write.request.fields}
    was, is_now = dict(_numbered(planned.request)), dict(_numbered(now.request))
    for key in dict.fromkeys([*was, *is_now]):
        name, old, new = key[0], was.get(key), is_now.get(key)
        if old == new or (name, new) in sent_by_us or (ours and _COUNTS_EDITS.search(name)):
            continue
        if old is None or new is None or {old, new} & typed or not _tell_time(old, new, planned.request, now.request):
            return _differs(name, old or "", new or "")
    return None


def _numbered(request: Outgoing) -> Iterator[tuple[tuple[str, int], str]]:
    seen = Counter[str]()
    for name, value in request.fields:
        seen[name] += 1
        yield (name, seen[name]), _BLOCK_KEY.sub("", value)


def _differs(name: str, was: str, now: str) -> str:
    was, now = from_difference(was, now, 60)
    return f"{quote(name, 40)} was {quote(was, 60)}, and is {quote(now, 60)}"


def _tell_time(old: str, new: str, then: Outgoing, now: Outgoing) -> bool:
    """Whether a value has moved on with the clock."""
    first, second = _moment(old), _moment(new)
    if first is None or second is None:
        return False
    current = abs(first - then.time) < 2 * _DAY
    if re.fullmatch(r"\d{4}-\d\d-\d\d", old):
        return current and 0 < second - first < now.time - then.time + _DAY
    return (current or ":" in old) and abs((second - first) - (now.time - then.time)) < _LAG


def _moment(text: str) -> float | None:
    """In seconds since 1970. A zone that is left out is the same in both runs."""
    if re.fullmatch(r"1\d{9}(\d{3})?(\.\d+)?", text):
        return float(text) / (1000 if len(text.partition(".")[0]) > 10 else 1)
    with suppress(ValueError):  # It is no time.
        if re.match(r"\d{4}-\d\d-\d\d|\d{14}$", text):
            moment = datetime.fromisoformat(f"{text[:8]}T{text[8:]}" if text.isdecimal() else text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return None
