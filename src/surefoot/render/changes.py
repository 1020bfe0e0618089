"""The difference between two views, or the whole of the second when that says it better."""

import re
from collections import Counter
from difflib import SequenceMatcher

from surefoot.engine.values.results import View
from surefoot.render.lines import cut, fit, line_text, size
from surefoot.render.view import heading, missing_line, notices, render_matches, render_view

_GONE_SHOWN = 6
_REF = re.compile(r'(?<![\w\\])(e\d+) [a-z]+ "')


def render_changes(before: View | None, view: View, budget: int, *, touched: bool = False) -> str:
    """`touched` says that the document changed, whether or not the views show it."""
    if before is None or view.dialog or (before.document, before.modal) != (view.document, view.modal):
        return render_view(view, budget)
    top = [heading(view)] * (heading(view) != heading(before))
    top += [each for each in notices(view) if each not in notices(before)] + missing_line(view.missing)
    if view.narrowed:
        return fit([*top, *render_matches(view)], budget, top.__contains__)
    if before.narrowed:  # The caller has not seen what it would be a change from.
        return render_view(view, budget)
    old, new = ([line_text(line) for line in each.lines] for each in (before, view))
    lines: list[str] = []
    for tag, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, added = old[old_from:old_to], new[new_from:new_to]
        if tag == "equal":
            continue
        # A line counts as edited when it alone has its subject, before and after.
        was, now = (Counter(map(_subject, each)) for each in (gone, added))
        edited = {subject for subject in was if was[subject] == now[subject] == 1}
        gone = [line for line in gone if _subject(line) not in edited]
        lines += [f"- {cut(line, 80)}" for line in gone[:_GONE_SHOWN]]
        lines += [f"- and {len(gone) - _GONE_SHOWN} more lines"] * (len(gone) > _GONE_SHOWN)
        lines += [f"{'~' if _subject(line) in edited else '+'} {line}" for line in added]
    if not lines:
        if touched or top or view.canvas or (before.above, before.below) != (view.above, view.below):
            return fit([*top, "Changes: none to the text and controls in view."], budget)
        return cut("Nothing changed." if view.complete else "Nothing changed in view.", budget)
    changes = "\n".join([*top, "Changes:", *lines])
    fresh = sum(line[0] != "-" for line in lines)
    if size(changes) > budget or (fresh > 3 and fresh > 0.6 * len(new)):
        return render_view(view, budget)
    return cut(changes, budget)


def _subject(line: str) -> str:
    """What a line is about: its first control, or else its first word."""
    control = _REF.search(line)
    return control[1] if control else line.lstrip("# ").partition(" ")[0]
