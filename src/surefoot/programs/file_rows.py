"""The rows of a file, for a program."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from surefoot.errors import InputError
from surefoot.policy.session import SessionPolicy
from surefoot.row_files import table
from surefoot.row_files.records import Source

_LARGEST_IN_MB = 32


def file_called(policy: SessionPolicy, target: str | None) -> Path | None:
    """The download, the saved file or the granted one that a target names. None if it names a part of the page."""
    if download := policy.download_called(target):
        return download
    if not target or target.startswith("css=") or not target.lower().endswith(table.ENDINGS):
        return None
    return policy.files.readable(target, [*policy.downloaded, *policy.files.saved])


def read(
    file: Path,
    columns: object,
    sheet: object,
    encoding: object,
    notify: Callable[[str], None],
    redact: Callable[[str], str],
) -> list[Any]:
    """A large file takes a while, so call this in a thread."""
    names = [] if columns is None else columns
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError("bad_argument", 'columns takes a list of names, such as ["Name", "Sum"].')
    if not isinstance(sheet, str | None) or not isinstance(encoding, str | None):
        raise InputError("bad_argument", 'sheet and encoding take names, such as "March" and "cp1252".')
    if file.stat().st_size > _LARGEST_IN_MB * 2**20:
        raise InputError("file_too_large", f"{file} is over {_LARGEST_IN_MB} MB. Export fewer rows at a time.")
    source = Source(file, tuple(names), notify, in_program=True, redact=redact)
    return table.read_values(source, encoding=encoding, sheet=sheet)
