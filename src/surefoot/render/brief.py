"""The brief view, for a caller that acts by names: menus, and all but the first of many like rows, as plain text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby

from surefoot.engine.values.quoting import clip
from surefoot.engine.values.results import Control, Line
from surefoot.render.lines import line_text

NOTE = "Note: menus and like rows are brief. rows() has all."
_NAMED_ROLES = ("link", "button", "menuitem", "tab")
_ROW_FURNITURE = ("button", "checkbox", "radio")
_FIELD_ROLES = ("textbox", "combobox", "spinbutton", "checkbox", "radio")
_LONGEST_HELP = 90
_IDLE_STATES = {"collapsed", "current"}
_MANY_ROWS = 4
_MANY_ITEMS = 4
_MANY_LINKS = 6
_ROOM_FOR_OPTIONS = 140
_ROOM_FOR_ROWS = 600
"""In characters. By then the caller knows what the rows are like."""


def briefly(lines: Sequence[Line]) -> tuple[Line, ...]:
    lines = list(_with_few_options(lines))
    # What lies under a layer comes last in a view.
    under = next((at for at, line in enumerate(lines) if any("covered" in each.states for each in _controls(line))), 0)
    if under and len(lines) - under >= _MANY_ROWS and not any(map(_is_usable, lines[under:])):
        return (*briefly(lines[:under]), Line((f"… and {len(lines) - under} lines under this, covered",)))
    brief: list[Line] = []
    for kind, group in groupby(lines, _kind):
        run = list(group)
        if isinstance(kind, str) and kind != "menu" and len(run) >= _MANY_LINKS:
            brief += [run[0], Line(tuple(_by_name(_controls(line)[0]) for line in run[1:]))]
        elif kind == "menu" and sum(len(_controls(line)) for line in run) >= _MANY_ITEMS:
            brief.append(_menu(run))
        elif isinstance(kind, tuple) and len(run) >= _MANY_ROWS:
            brief += _first_few(list(_rows(run)))
        else:
            brief += (_without_long_help(_with_runs_by_name(line)) for line in run)
    return tuple(brief)


def _with_few_options(lines: Sequence[Line]) -> Iterator[Line]:
    """A list that an earlier dropdown has is not given again, and a wordy one is cut short."""
    listed: set[tuple[str, ...]] = set()

    def shorter(part: str | Control) -> str | Control:
        if isinstance(part, str) or not part.options:
            return part
        if part.options in listed:
            return replace(part, options=(), more_options=0)
        listed.add(part.options)
        kept = max(2, sum(size <= _ROOM_FOR_OPTIONS for size in accumulate(map(len, part.options))))
        return replace(part, options=part.options[:kept], more_options=part.more_options + len(part.options[kept:]))

    return (replace(line, parts=tuple(map(shorter, line.parts))) for line in lines)


def _kind(line: Line) -> str | tuple[str, ...] | None:
    """Like rows are those with several parts that begin with the same kind of control."""
    controls = _controls(line)
    if line.kind not in ("text", "row", "heading"):
        return None
    if line.site_part and not (line.kind == "heading" and line.level == 1):
        return "menu"
    if not controls:
        return (line.kind,) if line.kind == "row" and line_text(line).count("|") > 1 else None
    if len(line.parts) > 1:
        return line.kind, controls[0].role
    return controls[0].role if line.kind == "text" and controls[0].role in (*_NAMED_ROLES, *_ROW_FURNITURE) else None


def _by_name(control: Control) -> str | Control:
    return (
        f"[{control.name}]"
        if control.name and not control.options and _IDLE_STATES.issuperset(control.states)
        else control
    )


def _with_runs_by_name(line: Line) -> Line:
    """Of many like controls on one line, all with names of their own, only the first is whole."""
    parts: list[str | Control] = []
    for role, group in groupby(line.parts, lambda part: isinstance(part, Control) and part.role):
        run = list(group)
        controls = [each for each in run if isinstance(each, Control)]
        many = (
            role in (*_NAMED_ROLES, *_ROW_FURNITURE)
            and len({each.name for each in controls}) == len(run) >= _MANY_LINKS
        )
        parts += [run[0], *map(_by_name, controls[1:])] if many else run
    return replace(line, parts=tuple(parts))


def _is_usable(line: Line) -> bool:
    return any("covered" not in each.states for each in _controls(line))


def _controls(line: Line) -> list[Control]:
    return [part for part in line.parts if isinstance(part, Control)]


def _name_says_all(control: Control) -> bool:
    return control.role in _NAMED_ROLES and bool(control.name) and _IDLE_STATES.issuperset(control.states)


def _without_long_help(line: Line) -> Line:
    """What follows a field on its line explains it."""
    first, *rest = line.parts or [""]
    if not (isinstance(first, Control) and first.role in _FIELD_ROLES):
        return line
    return replace(
        line, parts=(first, *(clip(part, _LONGEST_HELP) if isinstance(part, str) else part for part in rest))
    )


def _menu(lines: list[Line]) -> Line:
    parts: list[str | Control] = []
    for line in lines:
        for at, part in enumerate(part for part in line.parts if part != "|"):
            if at and isinstance(part, str) and part.isdecimal():  # A count stays with its item.
                parts.pop()
            parts += [part.name if isinstance(part, Control) and _name_says_all(part) else part, "|"]
    return Line(tuple(parts[:-1]), aside=True, site_part=True)


def _rows(lines: list[Line]) -> Iterator[Line]:
    """The first two are whole, since the first may be a header. Buttons and boxes that all have alike go."""
    yield from lines[:2]
    shapes = [[_shape(control, line) for control in _controls(line)] for line in lines[1:]]
    counts = Counter(shape for each in shapes for shape in set(each))
    for line in lines[2:]:
        parts: list[str | Control] = []
        for part in line.parts:
            if isinstance(part, str):
                parts.append(part)
            elif part.role not in _ROW_FURNITURE or counts[_shape(part, line)] < len(shapes) or _is_key(part, lines):
                parts += [f"[{part.name}]" if _name_says_all(part) else part]
        if parts and isinstance(parts[0], str):
            parts[0] = parts[0].lstrip("| ")
        parts = list(filter(None, parts[:-1] if parts[-1:] == ["|"] else parts))
        yield replace(line, parts=tuple(parts)) if parts else line


def _is_key(control: Control, lines: list[Line]) -> bool:
    """Whether it is a button whose name no other row has, and that its own row does not say in words."""
    (line, *others) = (line for line in lines if any(each.name == control.name for each in _controls(line)))
    words = [part if isinstance(part, str) else part.name * (part.role == "link") for part in line.parts]
    cells = [cell.strip() for part in words for cell in part.split("|")]
    return control.role == "button" and not others and not any(cell and cell in control.name for cell in cells)


def _first_few(rows: list[Line]) -> list[Line]:
    """Rows with fields are a form, of which none may be missed."""
    if any(control.role not in (*_NAMED_ROLES, *_ROW_FURNITURE) for row in rows for control in _controls(row)):
        return rows
    sizes = accumulate(len(line_text(row)) for row in rows[2:])
    kept = 2 + max(1, sum(size <= _ROOM_FOR_ROWS for size in sizes))
    left = len(rows) - kept
    return rows if left < _MANY_ROWS else [*rows[:kept], Line((f"… and {left} more rows on this screen",))]


def _shape(control: Control, line: Line) -> Control:
    """A control without its ref, or what its name repeats of its row, as "Edit Ada" does."""
    others = (part.name if isinstance(part, Control) else part for part in line.parts if part is not control)
    name = control.name
    for text in sorted((cell.strip() for other in others for cell in other.split("|")), key=len, reverse=True):
        name = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "", name)
    return replace(control, ref="", name=name)
