"""Where our Streamlit, Gradio and NiceGUI programs keep their records. It runs in their environments, not ours."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from typing import Any

HANDLER_SECONDS = 2.5


def read(sql: str, *parameters: object) -> list[dict[str, Any]]:
    with closing(_connect()) as connection:
        return [dict(row) for row in connection.execute(sql, parameters)]


def insert(table: str, **fields: object) -> int:
    """Returns the new record's id."""
    with closing(_connect()) as connection, connection:
        sql = f"insert into {table} ({', '.join(fields)}) values ({', '.join('?' * len(fields))})"
        return connection.execute(sql, list(fields.values())).lastrowid or 0


def update(table: str, ids: list[int], **fields: object) -> None:
    with closing(_connect()) as connection, connection:
        sql = f"update {table} set {', '.join(f'{name} = ?' for name in fields)} where id = ?"
        connection.executemany(sql, [(*fields.values(), each) for each in ids])


def work() -> None:
    """Be as slow as a real back end. A handler writes first, so that nothing lands after an errand has been judged."""
    time.sleep(HANDLER_SECONDS)


def stream(text: str) -> Iterator[str]:
    """Give a text word by word, as a language model would."""
    words = text.split(" ")
    for word in words:
        time.sleep(HANDLER_SECONDS / len(words))
        yield f"{word} "


def _connect() -> sqlite3.Connection:
    connection = sqlite3.connect(os.environ["LEDGER"], timeout=30)
    connection.row_factory = sqlite3.Row
    return connection
