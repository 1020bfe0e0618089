"""Reading, writing and restoring an application's SQLite database while it runs."""

import sqlite3
from collections.abc import Iterable, Mapping
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bench.apps.application import Instance
from bench.apps.changes import Record, Snapshot


def rows(instance: Instance, sql: str, *parameters: object) -> list[Record]:
    with closing(_connect(instance.database)) as connection, connection:
        cursor = connection.execute(sql, parameters)
        return [
            {column[0]: _plain(cell) for column, cell in zip(cursor.description, row, strict=True)} for row in cursor
        ]


def joined(sql: str) -> str:
    """A subquery for the values that `sql` selects under the name `item`, sorted and parted by commas."""
    return f"(select group_concat(item, ', ') from ({sql} order by item))"


def value(instance: Instance, sql: str, *parameters: object) -> Any:
    (row,) = rows(instance, sql, *parameters)
    (only,) = row.values()
    return only


def execute(instance: Instance, script: str) -> None:
    with closing(_connect(instance.database)) as connection:
        connection.executescript(script)


def insert(instance: Instance, table: str, records: Iterable[Record]) -> None:
    with closing(_connect(instance.database)) as connection, connection:
        for record in records:
            marks = ", ".join("?" * len(record))
            connection.execute(f"insert into {table} ({', '.join(record)}) values ({marks})", list(record.values()))


def snapshot(instance: Instance, queries: Mapping[str, str], skipped: str = "", volatile: str = "") -> Snapshot:
    """The records of each query, whose first column is their key, and every table that nobody has excused.

    `skipped` has patterns for the tables that the queries cover or that only keep the application's books, and
    `volatile` for such columns. Spaces part the patterns.
    """
    tables = (row["name"] for row in rows(instance, "select name from sqlite_master where type = 'table'"))
    whole = {
        name: f'select rowid as "#", * from "{name}"' for name in tables if not _among(name, f"sqlite_* {skipped}")
    }
    return {kind: _records(rows(instance, sql), volatile) for kind, sql in {**whole, **queries}.items()}


def restore(instance: Instance, seeded: Path) -> None:
    with closing(_connect(seeded / instance.database.name)) as source, closing(_connect(instance.database)) as target:
        source.backup(target)


def _records(found: list[Record], volatile: str) -> dict[str, Record]:
    if not found:
        return {}
    key, *columns = found[0]
    kept = [column for column in columns if not _among(column, volatile)]
    return {str(row[key]): {column: row[column] for column in kept} for row in found}


def _among(name: str, patterns: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.split())


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=30)


def _plain(cell: Any) -> Any:
    """Browsers send a text area's line ends as CRLF, and no user can see a space at the end."""
    text = cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else cell
    return text.replace("\r\n", "\n").rstrip() if isinstance(text, str) else text
