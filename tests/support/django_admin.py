"""Runs Django's real admin, for the library in django_site/, on loopback in a process of its own.

with serve_django_admin() as admin:
    ...  # Open admin.url, sign in with USERNAME and PASSWORD, add a book.
    assert admin.query("select copies from library_book where title = ?", "Dune") == [(3,)]
"""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SITE = "tests.support.django_site"
USERNAME = "admin"
PASSWORD = "correct-horse"


@dataclass(frozen=True)
class DjangoAdmin:
    """Tables: library_author, library_publisher, library_genre, library_book, library_book_genres, django_admin_log."""

    url: str
    """Ends in `/admin/`. The list of books is at `library/book/` below it."""
    database: Path
    seeded: Path

    def query(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with closing(sqlite3.connect(self.database)) as connection:
            return connection.execute(sql, parameters).fetchall()

    def reset(self) -> None:
        """Put the seeded rows back, which is far quicker than starting another server."""
        _copy(self.seeded, self.database)


@contextmanager
def serve_django_admin() -> Iterator[DjangoAdmin]:
    with tempfile.TemporaryDirectory(prefix="django-admin-") as folder:
        database, seeded = Path(folder, "library.sqlite3"), Path(folder, "seeded.sqlite3")
        with subprocess.Popen(
            [sys.executable, "-m", SITE, USERNAME, PASSWORD],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "DJANGO_SETTINGS_MODULE": f"{SITE}.settings", "LIBRARY_DATABASE": str(database)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as server:
            try:
                assert server.stdout
                port = server.stdout.readline().strip()
                if not port:
                    raise RuntimeError("Django did not start. Its error is on stderr.")
                _copy(database, seeded)
                yield DjangoAdmin(f"http://127.0.0.1:{port}/admin/", database, seeded)
            finally:
                server.kill()


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as reader, closing(sqlite3.connect(target)) as writer:
        reader.backup(writer)
