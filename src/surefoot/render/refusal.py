"""The part of the page that explains why a step was not done."""

from collections.abc import Callable

from surefoot.engine.values.results import Control, Line, StepResult, View
from surefoot.render.changes import is_same_page, render_changes
from surefoot.render.lines import cut, fit, line_text, size
from surefoot.render.menus import Menus
from surefoot.render.view import heading, notices, render_view

_AROUND = 2
_MOST_LINES = 10


def render_refusal(result: StepResult, before: View | None, view: View, budget: int, menus: Menus | None) -> str:
    """A page that the caller has seen is not shown again: only what has changed, and what bears on the step."""
    if before is None or before.narrowed or not is_same_page(before, view):
        return render_view(view, budget, menus)
    changes = render_changes(before, view, budget * 3 // 4, menus)
    lines = [text for text in map(line_text, _explaining(result, view)) if text not in changes][:_MOST_LINES]
    lines = [*(each for each in notices(view) if each not in changes), *(["Near it:", *lines] if lines else [])]
    if result.code in ("not_found", "no_row") and heading(view) not in changes:  # The caller may think it is elsewhere.
        changes = f"{cut(heading(view), budget // 4)}\n{changes}"
    return "\n".join(filter(None, [changes, fit(lines, budget - size(changes) - 1)]))


def _explaining(result: StepResult, view: View) -> list[Line]:
    def holds(line: Line, test: Callable[[Control], bool]) -> bool:
        return any(isinstance(part, Control) and test(part) for part in line.parts)

    if result.code in ("covered", "inert"):
        return [line for line in view.lines if line.on_top]
    ref = result.control and result.control.ref
    at = next((at for at, line in enumerate(view.lines) if holds(line, lambda each: each.ref == ref)), None)
    near = range(0) if at is None else range(at - _AROUND, at + _AROUND + 1)
    return [
        line
        for at, line in enumerate(view.lines)
        if at in near or (result.code == "disabled" and holds(line, _holds_back))
    ]


def _holds_back(control: Control) -> bool:
    """Whether a field may be why its form cannot be sent."""
    empty = not control.value and not {"checked", "filled"} & set(control.states)
    return any(state.startswith("invalid") or (state == "required" and empty) for state in control.states)
