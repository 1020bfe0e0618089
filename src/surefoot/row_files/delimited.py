"""CSV, with any of the usual delimiters."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from surefoot.row_files import grid, layout
from surefoot.row_files.records import Line, Record, Source, tidy

_DELIMITERS = ",;\t|"
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)


def records(source: Source, text: str) -> list[Record]:
    declared = _DECLARED_DELIMITER.match(text)
    openings = {
        delimiter: list(islice(_opening(text, delimiter), bool(declared), 4 * grid.HEADER_SEARCH))
        for delimiter in (declared[1] if declared else _DELIMITERS)
    }
    headers = {delimiter: grid.header_among(source, lines) for delimiter, lines in openings.items() if lines}
    if not headers:
        return []
    if source.columns:
        delimiter = max(headers, key=lambda each: grid.header_rank(source, headers[each]))
    else:
        delimiter = max(headers, key=lambda each: layout.regularity(openings[each]))
    header = headers[delimiter]
    grid.note_titles(source, header, openings[delimiter])
    advice = f'Put quotes around a value that holds "{delimiter}"'
    return grid.records(source, header, _lines(source, text, delimiter, after=header.number), if_too_wide=advice)


def _opening(text: str, delimiter: str) -> Iterator[Line]:
    """The first lines, numbered by where each ends. They are read leniently: a title need not be valid CSV."""
    # The reader refuses a value beyond its size limit, which an unclosed quote would otherwise reach.
    reader = csv.reader(io.StringIO(text[: csv.field_size_limit()]), delimiter=delimiter, skipinitialspace=True)
    for cells in filter(any, reader):
        yield Line(reader.line_num, [tidy(cell) for cell in cells])


def _lines(source: Source, text: str, delimiter: str, after: int) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text).readlines()[after:], delimiter=delimiter, skipinitialspace=True, strict=True)
    number = after + 1
    try:
        for cells in reader:
            yield Line(number, [tidy(cell) for cell in cells])
            number = after + reader.line_num + 1
    except csv.Error as error:
        cause = 'Check its quotes: a quote inside a quoted value is written twice ("")'
        raise source.invalid(f"on line {number} is not valid CSV ({error}). {cause}.") from error
