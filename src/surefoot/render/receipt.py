"""A receipt, and the results of checks."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from surefoot.engine.values.quoting import quote, quote_all, row_text
from surefoot.engine.values.results import CheckResult, Receipt, StepResult, Verdict
from surefoot.engine.values.steps import Check
from surefoot.engine.values.writes import Writes
from surefoot.render.changes import render_changes
from surefoot.render.events import event_lines
from surefoot.render.lines import Vital, control_name, control_text, fit, size
from surefoot.render.menus import Menus
from surefoot.render.refusal import render_refusal
from surefoot.render.requests import pending_line, write_lines

_STEPS_LISTED = 12
_PRESSED_FOR_EFFECT = ("button", "link", "text", "tab", "menuitem")


def render_receipt(receipt: Receipt, budget: int, menus: Menus | None = None) -> str:
    view, before = receipt.view, receipt.before
    page = before.url if before else view.url if view else ""
    # A new page's heading gives its address, so the event only introduces it.
    arrived = view is not None and (before is None or before.document != view.document)
    events = [event for event in receipt.events if not (arrived and event.kind == "navigated")]
    navigated = ["Navigated:"] * (len(events) < len(receipt.events))
    terse = len(receipt.steps) > _STEPS_LISTED or (view is not None and view.narrowed)
    lines = [*_step_lines(receipt.steps, terse), *write_lines(receipt.requests, receipt.writes, page)]
    quoted = " ".join(step.message for step in receipt.steps)
    lines = [line for line in lines if not (line.startswith("Server said: ") and line.partition(": ")[2] in quoted)]
    lines += event_lines(events, view.tab if view else "the same tab")
    if receipt.messages:
        lines.append(f"Came and went: {', '.join(map(quote, receipt.messages))}")
    if receipt.off_screen:
        where = "Also new" if view and view.narrowed else "Off screen"
        lines.append(f"{where}: {quote_all(receipt.off_screen, 3)}")
    if view and view.narrowed and seems_idle(receipt):
        lines.append(Vital("Note: no write followed the click, and the markup did not change."))
    lines += [*map(Vital, pending_line(receipt.pending, page)), *map(check_line, receipt.checks), *navigated]
    text = fit(lines, budget * 2 // 3 if view else budget)
    if view is None:
        return text
    room = budget - size(text) - 1
    if refused := next((step for step in receipt.steps if step.state == "refused"), None):
        return f"{text}\n{render_refusal(refused, before, view, room, menus)}"
    return f"{text}\n{render_changes(before, view, room, menus, touched=receipt.changed)}"


def seems_idle(receipt: Receipt) -> bool:
    """Whether a click had no effect that we can see. One on a field or a box changes no markup."""
    pressed = (each.control for each in receipt.steps if each.step.op == "click" and each.state == "done")
    clicked = any(
        each is None or (each.role in _PRESSED_FOR_EFFECT and {"current", "selected"}.isdisjoint(each.states))
        for each in pressed
    )
    asked = receipt.view is not None and receipt.view.dialog is not None
    return (
        clicked
        and not asked
        and not (
            receipt.changed
            or receipt.requests
            or receipt.writes.outnumber(Writes())
            or receipt.events
            or receipt.pending
        )
    )


def render_verdict(verdict: Verdict, budget: int) -> str:
    return fit([check_line(result) for result in verdict.checks], budget)


def check_text(check: Check) -> str:
    return " ".join([check.kind, *(quote(part, 80) for part in (check.target, check.value) if part is not None)])


def check_line(result: CheckResult) -> str:
    if not result.passed:
        return Vital(f"failed: {check_text(result.check)}. {result.message}")
    note = " (it held before too, so it proves nothing about this action)" if result.held_before else ""
    return f"passed: {check_text(result.check)}{note}{result.message and '. ' + result.message}"


def step_text(result: StepResult) -> str:
    step = result.step
    if result.control:
        subject = control_name(result.control)
    elif step.check:
        subject = check_text(step.check)
    else:
        subject = quote(step.target, 80) if step.target else f"at {step.x:g},{step.y:g}" if step.x is not None else ""
    key = quote(step.text or "", 30) if step.op == "press" else ""
    row = f"in {row_text(step.row)}" if step.row and result.control else ""
    return " ".join(filter(None, (step.op, key, subject, row)))


def _step_lines(results: Sequence[StepResult], terse: bool) -> Iterator[str]:
    """A line for each step, but one for all that were skipped, and if `terse` one for a run that simply went well."""

    def foldable(pair: tuple[int, StepResult]) -> str | None:
        state, message = pair[1].state, pair[1].message
        return state if state == "skipped" or (terse and state == "done" and not message) else None

    for state, group in groupby(enumerate(results, 1), foldable):
        run = list(group)
        if state and len(run) > 1:
            yield f"{run[0][0]}-{run[-1][0]} {state}"
            continue
        for number, result in run:
            line = f"{number} {result.state} {step_text(result)}{result.message and ': ' + result.message}"
            yield line if result.state in ("done", "skipped") else Vital(line)
            yield from (f"  {control_text(candidate)}" for candidate in result.candidates)
