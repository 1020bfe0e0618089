"""The difference between two views, or the whole of the second when that says it better."""

from collections import Counter
from difflib import SequenceMatcher

from surefoot.engine.values.results import Control, Line, View
from surefoot.render.lines import Vital, cut, fit, line_text, size
from surefoot.render.menus import Menus
from surefoot.render.view import find_notes, heading, notices, render_matches, render_view

_GONE_SHOWN = 6


def render_changes(
    before: View | None, view: View, budget: int, menus: Menus | None = None, *, touched: bool = False
) -> str:
    """`touched` says that the document changed, whether or not the views show it."""
    if before is None or not is_same_page(before, view):
        return render_view(view, budget, menus)
    top = [heading(view)] * (heading(view) != heading(before))
    top += [each for each in notices(view) if each not in notices(before)] + find_notes(view)
    if view.narrowed:
        return fit([*map(Vital, top), *render_matches(view)], budget)
    if before.narrowed:  # The caller has not seen what it would be a change from.
        return render_view(view, budget, menus)
    old, new = ([line_text(line) for line in each.lines] for each in (before, view))
    lines: list[str] = []
    fresh = 0
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, added = before.lines[old_from:old_to], view.lines[new_from:new_to]
        if tag == "equal":
            continue
        # A line counts as edited when it alone has its subject, before and after.
        was, now = (Counter(map(_subject, each)) for each in (gone, added))
        edited = {subject for subject in was if was[subject] == now[subject] == 1}
        gone = tuple(line for line in gone if _subject(line) not in edited)
        lines += [f"- {cut(line_text(line), 80)}" for line in gone[:_GONE_SHOWN]]
        lines += [f"- and {len(gone) - _GONE_SHOWN} more lines"] * (len(gone) > _GONE_SHOWN)
        lines += [f"{'~' if _subject(line) in edited else '+'} {line_text(line)}" for line in added]
        fresh += len(added)
    if not lines:
        if touched or top or view.canvas or (before.above, before.below) != (view.above, view.below):
            return fit([*top, "Changes: none to the text and controls in view."], budget)
        return cut("Nothing changed." if view.complete else "Nothing changed in view.", budget)
    changes = "\n".join([*top, "Changes:", *lines])
    if size(changes) > budget or (fresh > 3 and fresh > 0.6 * len(new)):
        return render_view(view, budget, menus)
    return cut(changes, budget)


def is_same_page(before: View, view: View) -> bool:
    return not view.dialog and (before.document, before.modal) == (view.document, view.modal)


def _subject(line: Line) -> str:
    """What a line is about: its first control, or else its first word."""
    if control := next((part for part in line.parts if isinstance(part, Control)), None):
        return control.ref
    return (
        next(iter(" ".join(map(str, line.parts)).split()), "")
        if line.kind in ("text", "heading", "row", "code")
        else "frame"
    )
