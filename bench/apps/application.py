"""The protocol that every application fulfils."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.apps.changes import Snapshot
from bench.apps.processes import Program

HOST = "127.0.0.1"
USER = "ada"
PASSWORD = "Quiet-harbour-72"
LOGIN = f"user {USER}, password {PASSWORD}"
NO_LOGIN = "no login"


@dataclass(frozen=True)
class Instance:
    """One copy of an application. All that it stores is in `folder`, which holds no trace of its own path."""

    folder: Path
    port: int

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.port}"

    @property
    def database(self) -> Path:
        """Where an application that uses SQLite has it."""
        return self.folder / "data.sqlite3"


@dataclass(frozen=True, kw_only=True)
class Application:
    name: str
    install: Callable[[], object]
    """Gets whatever the machine lacks. It is quick when nothing is lacking."""
    seed: Callable[[Instance], None]
    """Fills an empty folder, the same way every time, and leaves nothing running."""
    programs: Callable[[Instance], Sequence[Program]]
    """Writes the configuration for this folder and port, and says what to run, in order."""
    snapshot: Callable[[Instance], Snapshot]
    """The data that a user would care about: no sessions, caches or times of access."""
    restore: Callable[[Instance, Path], object] | None
    """Puts the data of a seeded folder back under the running server. With None, a reset restarts it."""
    stray: Callable[[Instance], object]
    """Makes a change that no errand asks for."""
    entrance: str = "/"
    login: str = LOGIN
