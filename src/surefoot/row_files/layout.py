"""Find the delimiter and the header of a table by its shape, when no columns are asked for by name."""

import re
from collections import Counter

from surefoot.row_files.records import Line, Source

_FIGURE = re.compile(r"[\W\d]*\d[\W\d]*")
_WORD = re.compile(r"[^\W\d]{3}")


def regularity(lines: list[Line]) -> tuple[int, int]:
    """How many lines a delimiter splits into equally many cells, and into how many. Nothing, if those lines are few."""
    widths = [len(line.cells) for line in lines]
    counts = Counter(width for width in widths if width > 1)
    tables = [
        (count, width)
        for width, count in counts.items()
        if widths[0] == width or (count > 1 and 2 * count > len(widths) - widths.index(width))
    ]
    return max(tables, default=(0, 0))


def header_among(lines: list[Line]) -> Line:
    """The first line that is as wide as what stands below it."""
    at = next((at for at, line in enumerate(lines) if _heads(line, lines[at + 1 :])), None)
    if at is None:
        return Line(0, [])
    # A header that lacks its last name is narrower than its first record, which must not take its place.
    filled = [sum(map(bool, line.cells)) for line in lines[max(at - 1, 0) : at + 1]]
    is_a_record = any(map(_FIGURE.fullmatch, lines[at].cells)) or filled[-1] == filled[0] + 1
    follows_names = at > 0 and filled[0] > 1 and lines[at - 1].number + 1 == lines[at].number
    return lines[at - 1] if follows_names and is_a_record else lines[at]


def check_header(source: Source, header: Line, lines: list[Line]) -> None:
    """A title may be as wide as the table, and a table may have no header."""
    advice = f"Name the columns with {source.option('columns')}"
    if lines and all(_FIGURE.fullmatch(cell) for cell in header.cells if cell):
        raise source.invalid(f"has only figures on line {header.number}, where its header should be. {advice}.")
    if len(lines) < 3:
        return
    first = lines[0].cells[: len(header.cells)]
    over_figures = any(
        _WORD.search(top) and all(map(_FIGURE.fullmatch, rest))
        for top, *rest in zip(first, *(line.cells for line in lines[1:]), strict=False)
    )
    if over_figures and not re.search(r"\d", "".join(first)):
        raise source.invalid(f"may have its header on line {header.number} or on line {lines[0].number}. {advice}.")


def _heads(line: Line, below: list[Line]) -> bool:
    named = [place for place, cell in enumerate(line.cells) if cell]
    if not named:
        return False
    is_label = line.cells[named[0]].endswith(":") and not line.cells[named[-1]].endswith(":")  # As in "Period:,May".
    counts = Counter(place for each in below for place, cell in enumerate(each.cells) if cell)
    used = [place for place, count in counts.items() if 2 * count >= len(below)]
    return not below or (not is_label and named[-1] >= max(used, default=0) and 2 * len(named) >= len(used))
