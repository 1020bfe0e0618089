"""Tell the header and the records of a table from what people write around them.

What cannot be a record, such as a ruler, is skipped. What only seems not to be one, such as a total, stops the run
with its line: to skip it would now and then lose a real row.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

from surefoot.engine.values.names import key
from surefoot.row_files import layout
from surefoot.row_files.records import Line, Record, Source, listed

HEADER_SEARCH = 30
"""How many lines of titles and notes may stand above the header."""
_DRAWN = re.compile(r"[-=_~+:|\s–—\u2500-\u257f]*|```\w*")
_UNIT = re.compile(r"[$€£¥%]|[(\[][^\d()\[\]]{1,12}[)\]]")
_TOTALS = (
    r"(grand |sub-? ?|sous-)?(totals?|totale|totaal|totalt|sum|summa|summe|gesamt(summe)?|zwischensumme|razem|итого"
    r"|всего|合计|合計|总计|小計|小计|합계)"
)
_TOTAL = re.compile(rf"{_TOTALS}( général| general)?\s*(:.*|\(.*\))?|(average|count):?", re.IGNORECASE)
_SUBTOTAL = re.compile(rf"{_TOTALS} .+|.+ {_TOTALS}:?", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d]")
_WORD = re.compile(r"[^\W\d]{4}")
_FOOTER = re.compile(
    r"(generated|exported|printed|prepared|downloaded|report (run|generated)|last updated)( (by|on|at|from)\b|:| \d)"
    r"|(source|notes?):|page \d+( of \d+)?$|\(?\d+ (rows?|records?)\b"
    r"|\W*end of (report|file|list|data)|confidential$|©",
    re.IGNORECASE,
)


def header_rank(source: Source, line: Line) -> tuple[int, int, int]:
    """The header is the first line that names the most of the wanted columns."""
    return len(source.keys & set(map(key, line.cells))), sum(map(bool, line.cells)), -line.number


def header_among(source: Source, lines: list[Line]) -> Line:
    opening = lines[:HEADER_SEARCH]
    if source.columns:
        return max(opening, key=lambda line: header_rank(source, line), default=Line(0, []))
    return layout.header_among([line for line in lines[: 4 * HEADER_SEARCH] if not _is_ruler(line)])


def note_titles(source: Source, header: Line, lines: list[Line]) -> None:
    """A header that was found by its shape alone may be the wrong line."""
    if not source.columns and lines and lines[0].number < header.number:
        names = listed([name for name in header.cells if name][:3])
        source.note(f"has its header on line {header.number}: {names}. What is above it is left out.")


def records(source: Source, header: Line, below: Iterable[Line], *, if_too_wide: str) -> list[Record]:
    names = header.cells
    named = max((place + 1 for place, name in enumerate(names) if name), default=0)
    keys = source.keys
    others = "" if keys else f" Or leave that column out, by naming the others with {source.option('columns')}."
    wanted = [place for place, name in enumerate(names) if (key(name) in keys if keys else name)]
    # Files that were joined end to end repeat their header.
    lines = [line for line in below if any(line.cells) and not _is_ruler(line) and line.cells[:named] != names[:named]]
    for line in lines:
        if any(line.cells[named:]):
            raise source.invalid(f"on line {line.number} has more values than the header has names. {if_too_wide}.")
        if wanted and len(line.cells) <= wanted[-1]:
            cause = f'ends before the column "{names[wanted[-1]]}". Complete the line, or remove it'
            raise source.invalid(f"on line {line.number} {cause}.{others}")
    filled = [Line(line.number, line.cells + [""] * named, line.doubts) for line in lines]
    if filled and wanted:
        if keys:
            _refuse_headers(source, header, filled, wanted)
        else:
            layout.check_header(source, header, filled)
        _refuse_remarks(source, filled, wanted)
    for line in filled:
        for place in line.doubts.keys() & wanted:
            raise source.invalid(f'on line {line.number}, under "{names[place]}", {line.doubts[place]}.{others}')
    places = [place for place in range(named) if names[place] or any(line.cells[place] for line in filled)]
    return [Record(line.number, [(names[place], line.cells[place]) for place in places]) for line in filled]


def _is_ruler(line: Line) -> bool:
    """A single dash stands for "none", so one cell at least is longer. A Markdown fence counts too."""
    return all(map(_DRAWN.fullmatch, line.cells)) and any(len(cell) > 1 for cell in line.cells)


def _refuse_headers(source: Source, header: Line, lines: list[Line], wanted: list[int]) -> None:
    """A title may name the wanted columns as well as the header does, and a header may take two lines."""
    keys = source.keys
    naming = [line for line in lines if keys <= set(map(key, line.cells))]
    if len(keys) == 1:
        # One name may also be a value, as "email" is in a column of ways to be reached.
        (place, *_), (name,) = wanted, keys
        alone = naming if naming == lines[:1] else []
        naming = [line for line in naming if key(line.cells[place]) == name] or alone
    if any(lines[0].cells[place] == header.cells[place] for place in wanted):
        naming = lines
    if naming:
        cause = f"seems to have two headers, on lines {header.number} and {naming[0].number}. Leave only one"
        raise source.invalid(f"{cause}.")


def _refuse_remarks(source: Source, lines: list[Line], wanted: list[int]) -> None:
    if len(lines) < 2:
        return
    found = [(lines[0], "units")] if all(map(_UNIT.fullmatch, _filled(lines[0]))) else []
    widest = max(len(_filled(line)) for line in lines)
    found += [(line, "a total") for line in lines[1:] if _is_total(line, widest, last=line is lines[-1])]
    found += [(lines[-1], "a total")] if _is_bare_total(lines[-1], lines[:-1]) else []
    found += [(line, "a footer") for line in _lone_closing(lines, wanted)]
    if not _is_remark(lines[0]):  # Otherwise the rows are written like that.
        found += [(line, "a footer") for line in lines[-3:] if _is_remark(line)]
    if found:
        line, kind = found[0]
        advice = "Remove the line" + ", or take a download's text with read()" * source.in_program
        raise source.invalid(f"on line {line.number} seems to give {kind} and not a row. {advice}.")


def _is_total(line: Line, widest: int, *, last: bool) -> bool:
    """A label such as "Total", and figures. "Total Fitness" is a name, unless its row has cells missing."""
    cells = _filled(line)
    label = next((cell for cell in cells if _TOTAL.fullmatch(cell) or _SUBTOTAL.fullmatch(cell)), None)
    figures = [cell for cell in cells if cell != label]
    if label is None or any(map(_WORD.search, figures)):
        return False
    sparse = len(cells) < widest and any(re.search(r"\d", figure) for figure in figures)
    return sparse or bool(_TOTAL.fullmatch(label) and label == cells[0] and (last or figures))


def _is_bare_total(last: Line, above: list[Line]) -> bool:
    """Figures alone, with nothing in a column where every other row has words."""
    if len(above) < 2 or any(map(_LETTER.search, last.cells)):
        return False
    columns = zip(last.cells, *(line.cells for line in above), strict=False)
    return any(not cell and all(map(_LETTER.search, others)) for cell, *others in columns)


def _is_remark(line: Line) -> bool:
    cells = _filled(line)
    return len(cells) <= 2 and bool(_FOOTER.match(cells[0]))


def _lone_closing(lines: list[Line], wanted: list[int]) -> list[Line]:
    """The last lines, if each has one cell where every row has several, and they are set apart or unlike the rows."""
    body = list(takewhile(lambda line: len(_filled(line)) > 1, lines))
    closing = lines[len(body) :]
    if not body or not closing or any(len(_filled(line)) > 1 for line in closing):
        return []
    place, text = next((place, cell) for place, cell in enumerate(closing[0].cells) if cell)
    wordy = len(text.split()) > max(len(line.cells[place].split()) for line in body) + 1
    set_apart = closing[0].number > body[-1].number + "".join(body[-1].cells).count("\n") + 1
    return closing if wordy or set_apart or place not in wanted else []


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]
