"""Which checks prove something: those that pass after the last write, and did not hold before it.

A check in `expect` is tried by the engine before its steps. One that is first named later has no such trial, so a
snapshot of every tab is taken before each write. Where a snapshot cannot tell, the check is no evidence.
"""

import re
import unicodedata
from typing import Self

from pydantic import BaseModel

from surefoot.agent.results import Evidence
from surefoot.engine.browser.calls import page_text, peek
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.results import CheckResult, Control
from surefoot.engine.values.steps import Check, as_ref
from surefoot.render.receipt import check_text

_DESTINATION = re.compile(r"\]\([^()\s]*\)")
_LONGEST_WHOLE_VALUE = 80
_FIELDS = ("textbox", "searchbox", "spinbutton", "checkbox", "radio", "switch")


class Snapshot(BaseModel):
    """One tab, at one moment."""

    url: str
    title: str
    letters: str
    """Of all that the page might be taken to say. A text that is not in here was not on the page."""
    shown: str
    """The plain text in view. A text that is in here was on the page."""
    fields: list[Control]

    @classmethod
    async def of(cls, tab: Tab) -> Self:
        view = await peek(tab, tab.settings.budget)
        text = "" if view.wall == "pdf" else await page_text(tab)  # No check looks inside a PDF.
        parts = [part for line in view.lines for part in line.parts]
        words = "".join(part if isinstance(part, str) else part.name for part in parts)
        return cls(
            url=view.url,
            title=_letters(view.title),
            letters=f"{_letters(_DESTINATION.sub('', text))} {_letters(words)}",
            shown="\n".join(_compact(part) for part in parts if isinstance(part, str)),
            fields=[each for each in view.controls if each.value is not None or each.role in _FIELDS],
        )

    def held(self, check: Check) -> bool | None:
        """Whether the check held here, or None if there is no telling."""
        value = check.value or ""
        match check.kind:
            case "url":
                return value.strip().rstrip("/") in self.url if "://" not in value[:12] else _same_url(value, self.url)
            case "title":
                return _letters(value) in self.title
            case "text" if _letters(value) not in self.letters:
                return False
            case "text":
                return None if check.target else True
            case "no_text" if not check.target and _compact(value) in self.shown:
                return False
            case "value" | "checked":
                return self._field_held(check)
        return None

    def _field_held(self, check: Check) -> bool | None:
        fields = [each for each in self.fields if each.ref == as_ref(check.target) or each.name == check.target]
        if len(fields) != 1:
            return None
        (field,) = fields
        if check.kind == "checked":
            return ("checked" in field.states) == ((check.value or "true").lower() == "true")
        # A dropdown also answers to its option's code, and the view shortens long values.
        if field.options or len(field.value or "") > _LONGEST_WHOLE_VALUE:
            return None
        return _compact(field.value or "") == _compact(check.value or "")


class Ledger(BaseModel):
    start: dict[str, Snapshot] = {}
    """By tab, when the planner first saw the browser."""
    before: dict[str, Snapshot] | None = None
    """By tab, before the last write. None until there has been one."""
    failed_before: list[Check] = []
    """Checks that the engine tried before the last write, and that did not hold."""
    sent_requests: bool = False
    rejected: str | None = None
    """A write that the site turned down, with no good one since."""
    passed: dict[str, Evidence] = {}
    issued: int = 0

    def wrote(self, before: dict[str, Snapshot] | None) -> None:
        """`before` is None when a dialog held the page. Answering it belongs to the write that raised it."""
        self.void()
        if before is not None:
            self.before, self.failed_before = before, []

    def void(self) -> None:
        self.passed = {}

    def record(self, result: CheckResult, tab: str, url: str, *, tried_before: bool) -> str:
        """Enter a check's result, and give the line that tells the planner what it is worth."""
        check = result.check
        self.passed = {name: each for name, each in self.passed.items() if each.check != check}
        if not result.passed:
            return ""
        if check.kind == "claim":  # One model's opinion of a page is no better than another's word.
            return f"Not evidence: {check_text(check)} was judged by a model. Use an exact check."
        if tried_before and not result.held_before:
            self.failed_before.append(check)
        held = True if tried_before and result.held_before else self._held_before(check, tab)
        self.issued += 1
        evidence = Evidence(f"c{self.issued}", check, url, new=held is False)
        self.passed[evidence.id] = evidence
        if held is None:
            return f"{evidence.id} proves no change: {check_text(check)} may have held before. Check for new text."
        if held:
            return f"{evidence.id} proves no change: {check_text(check)} held before."
        return f"Evidence {evidence.id}: {check_text(check)}."

    def _held_before(self, check: Check, tab: str) -> bool | None:
        # Leaving a page and coming back makes all of it new, though the site was never told anything.
        if not self.sent_requests and _held(self.start, check, tab):
            return True
        if check in self.failed_before:
            return False
        return _held(self.start if self.before is None else self.before, check, tab)


def _held(snapshots: dict[str, Snapshot], check: Check, tab: str) -> bool | None:
    """What appears must be new to every tab, or switching tabs would do. What goes must have been in this one."""
    if check.kind not in ("url", "title", "text"):
        return snapshots[tab].held(check) if tab in snapshots else None
    answers = {snapshot.held(check) for snapshot in snapshots.values()}
    return True if True in answers else None if None in answers else False


def _same_url(one: str, other: str) -> bool:
    return one.strip().rstrip("/") == other.rstrip("/")


def _compact(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _letters(text: str) -> str:
    """Markdown adds marks and escapes, which must not make an old text look new."""
    return "".join(filter(str.isalnum, _compact(text)))
