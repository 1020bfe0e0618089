"""The difference between two views, or the whole of the second when that says it better."""

from difflib import SequenceMatcher

from surefoot.engine.results import View
from surefoot.render.lines import cut, line_text, size
from surefoot.render.view import heading, notices, render_view

_GONE_SHOWN = 6


def render_changes(before: View | None, view: View, budget: int, *, touched: bool = False) -> str:
    """`touched` says that the document changed, whether or not the views show it."""
    if before is None or view.dialog or (before.document, before.modal) != (view.document, view.modal):
        return render_view(view, budget)
    old, new = ([line_text(line) for line in each.lines] for each in (before, view))
    lines: list[str] = []
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, added = old[old_from:old_to], new[new_from:new_to]
        if tag == "equal":
            continue
        # A line on its own may mean little, so an edit to a field or a row is given as that line's new state.
        if len(gone) == len(added) and all(map(_same_thing, gone, added)):
            lines += [f"~ {line}" for line in added]
            continue
        lines += [f"- {cut(line, 80)}" for line in gone[:_GONE_SHOWN]]
        lines += [f"- and {len(gone) - _GONE_SHOWN} more lines"] * (len(gone) > _GONE_SHOWN)
        lines += [f"+ {line}" for line in added]
    top = [heading(view)] * (heading(view) != heading(before)) + [
        each for each in notices(view) if each not in notices(before)
    ]
    if not lines:
        if touched or top or view.canvas or (before.above, before.below) != (view.above, view.below):
            return "\n".join([*top, "Changes: none to the text and controls in view."])
        return "Nothing changed." if view.complete else "Nothing changed in view."
    changes = "\n".join([*top, "Changes:", *lines])
    fresh = sum(line[0] != "-" for line in lines)
    if size(changes) > budget or (fresh > 3 and fresh > 0.6 * len(new)):
        return render_view(view, budget)
    return changes


def _same_thing(old: str, new: str) -> bool:
    """Whether two lines start alike: with the same ref, or the same first word."""
    return old.partition(" ")[0] == new.partition(" ")[0]
