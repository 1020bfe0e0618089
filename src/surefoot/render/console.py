"""A tab's console as text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from surefoot.engine.values.diagnostics import Logged, Place
from surefoot.engine.values.quoting import clip, quote
from surefoot.render.diagnostics import render_journal
from surefoot.render.lines import address, inert, size

_MARKS = {"loaded": "Loaded:", "updated": "Hot update:"}
_ERRORS = ("uncaught", "error", "assert")
_MOST_FRAMES = 5


def render_console(entries: Sequence[Logged], dropped: int, budget: int, *, find: str | None, whole: bool) -> str:
    """Unless it is `whole`, what came before the page last loaded is only counted."""
    start = 0 if whole else max((at for at, each in enumerate(entries) if each.level == "loaded"), default=0)
    earlier = [each for each in entries[:start] if each.level not in _MARKS]
    errors = sum(each.level in _ERRORS for each in earlier)
    counted = f"Left out: {len(earlier)} from before the page loaded, {errors} of them errors. Pass all to see them.\n"
    lead = counted * bool(earlier)
    shown = [each for each in entries[start:] if whole or find or not _is_chatter(each)]
    lines = [console_line(entry, len(list(run))) for entry, run in groupby(shown)]
    if not find and shown and shown[-1].level in _MARKS:
        chatter = ", but for libraries' notices" * (entries[-1] is not shown[-1])
        lines.append(f"No console messages since{chatter}.")
    elif hidden := len(entries) - start - len(shown):
        lines.append(f"Left out: {hidden} of libraries' notices.")
    return lead + render_journal(
        lines, "console messages", budget - size(lead), find=find, dropped=dropped * (not start)
    )


def _is_chatter(entry: Logged) -> bool:
    return entry.level in ("debug", "info") and entry.from_library


def console_line(entry: Logged, count: int = 1) -> str:
    if entry.level in _MARKS:
        return f"{_MARKS[entry.level]} {', '.join(address(each, 200) for each in entry.text.split()[:5])}"
    words = [entry.level, quote(entry.text, 1000), address(entry.source, 300), f"×{count}" * (count > 1)]
    stack = list(_frames(entry.stack))[: 2 * _MOST_FRAMES] if any(not each.library for each in entry.stack) else []
    return "\n  ".join([" ".join(filter(None, words)), *(stack if len(entry.stack) > 1 else ())])


def _frames(stack: Sequence[Place]) -> Iterator[str]:
    for library, group in groupby(stack, lambda each: each.library):
        run = list(group)
        if library:
            yield f"({len(run)} in libraries)"
        else:
            yield from (
                " ".join(f"at {inert(clip(each.function, 60))} {address(str(each), 200)}".split())
                for each in run[:_MOST_FRAMES]
            )
