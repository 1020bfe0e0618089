"""A job's latest steps, which tell what a write is about and which fields it changes."""

import re
import secrets
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple
from urllib.parse import urlsplit
from weakref import WeakKeyDictionary

from surefoot.engine.driver.ledger.causes import Cause, Timer
from surefoot.engine.values import limits
from surefoot.engine.values.changes import Change, JobWrite, Outgoing
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.records import Record, key_of, steady_columns, tidied
from surefoot.engine.values.steps import Row
from surefoot.policy.redaction import MASK

_NAMES = re.compile(r"name\b|title|subject|summary|^user$|login", re.IGNORECASE)
_SEARCH = re.compile(r"search|filter|find|such|buscar|recherch", re.IGNORECASE)
_NO_TITLE = re.compile(r"true|false|yes|no|null|none|(edit|delete|view|open)( \w+)?", re.IGNORECASE)
_TURNS = re.compile(r"\b(next|prev(ious)?|page)\b|^[\d‹›«»<>]+$", re.IGNORECASE)
_WORDS = re.compile(r"[\w@.-]+")
_MOST_STEPS = 5000
_MOST_NAMED = 3
_LONGEST_TITLE = 60


class _Subject(NamedTuple):
    key: str
    write: JobWrite
    cause: Cause


class Trail:
    def __init__(self, shown: Callable[[str], str], values: Sequence[str] = ()) -> None:
        """`shown` takes the secrets out of an address. `values` are those of the row that the job runs for."""
        self._shown, self._values = shown, values
        self._steps: deque[Cause] = deque(maxlen=_MOST_STEPS)
        """Since the latest that wrote."""
        self._subjects: WeakKeyDictionary[Cause, _Subject] = WeakKeyDictionary()
        self._latest: _Subject | None = None

    def add(self, cause: Cause) -> None:
        if cause.kind != "other":
            self._steps.append(cause)

    def steps_to(self, cause: Cause) -> list[Cause]:
        """Those that have led up to it, since the latest write or the latest address that was opened."""
        steps = list(self._steps)
        steps = [each for each in steps[: steps.index(cause)] if each.taken] if cause in steps else []
        opened = max((index for index, each in enumerate(steps) if each.kind == "open"), default=-1)
        return [*steps[opened + 1 :], cause] if cause.kind != "open" else [cause]

    def describe(self, cause: Cause, request: Outgoing, *, draft: bool = False) -> tuple[str, JobWrite]:
        """Also gives a key that the writes of one record share. A step's first write has its changes."""
        if (known := self._subjects.get(cause)) and not known.write.draft:
            return known.key, replace(known.write, request=request, changes=())
        latest, steps = self._latest, self.steps_to(cause)
        goes_on = latest is not None and latest.write.draft and latest.cause in steps
        if latest and goes_on and _starts_anew(steps, latest.cause):
            self.cut_after(latest.cause)
            steps, goes_on = self.steps_to(cause), False
        rows = _rows_of(steps, request)
        write = _of_picked(steps, request) or self._of_steps(steps, rows, request)
        write = replace(write, draft=draft and cause not in rows)
        same = latest and (goes_on or self._values or (rows and _of_one_row(latest.write, write)))
        key = latest.key if latest and same else secrets.token_hex(8)
        self._latest = self._subjects[cause] = _Subject(key, write, cause)
        return key, write

    def _of_steps(self, steps: Sequence[Cause], rows: dict[Cause, Row], request: Outgoing) -> JobWrite:
        cause, edits = steps[-1], _edits_sent(steps, rows, request)
        olds = [each.aim.value for each in edits if each.aim]
        labels = tuple(dict.fromkeys(_label(each, olds) for each in rows.values()))
        record = _several(labels) or self._label_of_page(cause, edits)
        changes = _merged([_change(each, _label(rows.get(each), olds) or record) for each in edits])
        given = [each for each in rows.values() if isinstance(each, dict)]
        cells = _steady(given[0]) if len(labels) == 1 and given else {}
        page = (edits or [cause])[0].page
        return JobWrite(record, _step_text(steps), page, request, changes, cells, labels if labels[1:] else ())

    def has_written(self, cause: Cause | None) -> bool:
        return cause in self._subjects

    @property
    def latest_is_draft(self) -> bool:
        return self._latest is not None and self._latest.write.draft

    def unsent(self) -> list[str]:
        """The records whose forms were filled in and their buttons pressed, with no write to follow."""
        found, edits = [], list[Cause]()
        for step in (each for each in self._steps if each.taken):
            edits = [each for each in edits if each.document == step.document]
            if step.kind == "entry" and step.aim and step.aim.role != "searchbox":
                edits.append(step)
            elif edits and step.aim and step.aim.submits and not (step in self._subjects or step.asked):
                found.append(self._label_of_page(step, edits))
        return found

    def behind_undo(self, timers: Sequence[Timer]) -> Cause | None:
        """The earliest step whose time to undo is up, and that has not written. Its write may fall into any step."""
        due = (each.cause for each in timers if each.due - limits.AFTER_TIMER < time.monotonic())
        return next((each for each in due if each.offers_undo and each not in self._subjects), None)

    def cut_after(self, cause: Cause) -> None:
        """It has written, so the steps up to it bear on no later write."""
        while cause in self._steps:
            self._steps.popleft()

    def _label_of_page(self, cause: Cause, edits: Sequence[Cause]) -> str:
        typed = {_new_value(each) for each in edits}
        if untyped := [each for each in self._values if each.strip() and each not in typed]:
            return " | ".join(clip(each, _LONGEST_TITLE) for each in untyped[:2])
        first = (edits or [cause])[0]
        title, place = clip(first.aim.title if first.aim else "", _LONGEST_TITLE), urlsplit(self._shown(first.page))
        query = "" if any(map(str.isdecimal, place.path)) else place.query
        where = clip(place._replace(scheme="", netloc="", query=query).geturl(), 100)
        return f"{title} ({where})" if title else where


def _of_picked(steps: Sequence[Cause], request: Outgoing) -> JobWrite | None:
    """A write to the rows that were ticked for it. A form for many has no old values, but their columns may."""
    ticks = [index for index, each in enumerate(steps[:-1]) if each.aim and each.aim.picks]
    later = steps[ticks[-1] + 1 :] if ticks else ()
    if not ticks or not (picked := _picked_on_every_page(steps[ticks[0] :], request)):
        return None
    rows, edits = tidied(picked), _merged([_change(each, "") for each in _edits_sent(later, {}, request)])
    changes, labels = list[Change](), []
    for row in rows:
        olds = {name.casefold(): text for name, text in row.items()}
        labels.append(label := _label(row, [olds.get(each.field.casefold()) for each in edits]))
        changes += [Change(label, each.field, olds.get(each.field.casefold()), each.new) for each in edits]
    cells, several = ({}, tuple(labels)) if rows[1:] else (_steady(rows[0]), ())
    return JobWrite(_several(labels), _step_text(steps), later[0].page, request, tuple(changes), cells, several)


def _picked_on_every_page(steps: Sequence[Cause], request: Outgoing) -> list[Record]:
    """A list may keep its ticks as its pages turn. Where the request names the rows, it tells whether it did."""
    earlier: list[Record] = []
    shown: list[Record] = []
    for step in steps:
        if step.aim is None:
            continue
        if step.aim.picks:
            unticked = step.aim.picked if step.aim.value == "checked" and _new_value(step) != "checked" else []
            earlier, shown = [each for each in earlier if _steady(each) not in map(_steady, unticked)], []
        elif step.document == steps[-1].document and (step.turns_a_page or _TURNS.search(step.aim.name)):
            earlier += step.aim.picked
        else:
            shown = shown or step.aim.picked
    rows = list({tuple(_steady(each).items()): each for each in (*earlier, *shown)}.values())
    sent = {word for text in (request.url, *(value for _, value in request.fields)) for word in _WORDS.findall(text)}
    keys = (
        name for name in (shown[0] if shown and earlier else ()) if len({each.get(name) for each in rows}) == len(rows)
    )
    key = next((name for name in keys if all(each[name] in sent for each in shown)), None)
    return [each for each in rows if key is None or each[key] in sent]


def _of_one_row(earlier: JobWrite, later: JobWrite) -> bool:
    """Rows may share a name. One row differs from what it was only by what the earlier write set."""
    set_anew = {each.new for each in earlier.changes}
    changed = (text for name, text in later.cells.items() if earlier.cells.get(name, text) != text)
    return earlier.record == later.record and set_anew.issuperset(changed)


def _steady(row: dict[str, str]) -> dict[str, str]:
    return {name: row[name] for name in steady_columns([row])}


def _starts_anew(steps: Sequence[Cause], draft: Cause) -> bool:
    """Whether a field that the draft saved is set again after a press, as it is for the next record."""
    cut = steps.index(draft) + 1
    saved = {each.aim.field for each in steps[:cut] if each.kind == "entry" and each.aim}
    later = dropwhile(lambda each: each.kind != "press", steps[cut:])
    return any(each.kind == "entry" and each.aim and each.aim.field in saved for each in later)


def _edits_sent(steps: Sequence[Cause], rows: dict[Cause, Row], request: Outgoing) -> list[Cause]:
    """A search that only led to the record or to an option is none of them, and nor is a field of an earlier page."""
    presses = [index for index, each in enumerate(steps[:-1]) if each.kind == "press"]
    picked = max((index for index, each in enumerate(steps) if each.kind == "press" and each in rows), default=-1)

    def is_sent(index: int, edit: Cause) -> bool:
        if edit.aim is None or edit.step is None or edit.document != steps[-1].document:
            return False
        searched = edit.aim.role == "searchbox" or (_SEARCH.search(edit.aim.field) and presses and presses[-1] > index)
        return not (searched or (index < picked and edit not in rows)) or _is_in(request, edit)

    return [each for index, each in enumerate(steps) if each.kind == "entry" and is_sent(index, each)]


def _is_in(request: Outgoing, edit: Cause) -> bool:
    return edit.aim is not None and any(value and value == _new_value(edit) for _, value in request.fields)


def _change(edit: Cause, record: str) -> Change:
    assert edit.aim
    return Change(record, edit.aim.field.rstrip("* ") or edit.aim.field, edit.aim.value, _new_value(edit))


def _new_value(edit: Cause) -> str:
    step, aim = edit.step, edit.aim
    assert step
    if step.secret or (aim and aim.masked):
        return MASK
    if step.op in ("check", "uncheck"):
        return aim.name if aim and aim.in_group else f"{step.op}ed"
    if step.op == "upload":
        return ", ".join(each.replace("\\", "/").rpartition("/")[2] for each in step.files)
    return ((aim and step.op == "type" and aim.value) or "") + (step.text or ", ".join(step.options))


def _merged(changes: Sequence[Change]) -> tuple[Change, ...]:
    """A field that was set twice changes from what it first held. Fields may share a name."""
    merged: list[Change] = []
    for change in changes:
        same = (
            each for each in merged if (each.record, each.field, each.new) == (change.record, change.field, change.old)
        )
        if earlier := next(same, None):
            merged[merged.index(earlier)] = replace(earlier, new=change.new)
        else:
            merged.append(change)
    return tuple(merged)


def _rows_of(steps: Sequence[Cause], request: Outgoing) -> dict[Cause, Row]:
    """Of the last press in a row, and of each field in one. One that a step names beats one that it stands in."""
    rows: dict[Cause, Row] = {each: each.step.row for each in steps if each.step and each.step.row}
    rows = rows or {
        each: " | ".join(each.aim.row) for each in steps if each.kind == "press" and each.aim and each.aim.row
    }
    # In the middle of a form, a press in a row only chooses a value.
    filling = next((index for index, each in enumerate(steps) if each.kind == "entry" and _is_in(request, each)), None)
    leading = steps if filling is None else [*steps[:filling], steps[-1]]
    pressed = [each for each in leading if each in rows and each.kind == "press"][-1:]
    return {each: rows[each] for each in (*pressed, *(each for each in rows if each.kind == "entry"))}


def _label(row: Row | None, changing: Sequence[str | None]) -> str:
    """A row's key and its title, in a form that `row=` takes, also after the change."""
    if not isinstance(row, dict):
        return row or ""
    cells = {
        name: row[name]
        for name in steady_columns([row])
        if name not in ("url", "text") and row[name].strip() and row[name] not in changing and "|" not in row[name]
    }
    cells = {name: text for name, text in cells.items() if not name.startswith("column ")} or cells
    if not cells:
        return clip(" ".join(filter(None, row.values())), _LONGEST_TITLE)
    (key,), first = key_of([cells])[:1], next(iter(cells))
    key = key if any(map(str.isdecimal, cells[key])) and not cells[first].lstrip("#").isdecimal() else first
    titles = [text for name, text in cells.items() if name != key and _is_title(text)]
    titles = [text for name, text in cells.items() if text in titles and _NAMES.search(name)][:1] or titles
    return " | ".join([cells[key], *sorted(titles, key=lambda each: (" " in each, len(each)))[-1:]])


def _is_title(text: str) -> bool:
    if _NO_TITLE.fullmatch(text):
        return False
    return len(text) <= _LONGEST_TITLE and "\n" not in text and 2 * sum(map(str.isalpha, text)) > len(text)


def _several(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _MOST_NAMED} more" * (len(labels) > _MOST_NAMED)
    return "; ".join(labels[:_MOST_NAMED]) + more


def _step_text(steps: Sequence[Cause]) -> str:
    """The answer to a dialog goes by the step that brought that up."""
    cause = next((each for each in reversed(steps) if not (each.step and each.step.op == "dialog")), steps[-1])
    if cause.step is None:
        return "open"
    name = cause.aim.name if cause.aim else cause.step.text if cause.step.op == "press" else ""
    return f"{cause.step.op} {quote(name, 60)}" if name else cause.step.op
