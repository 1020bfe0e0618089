"""Which of this machine's files a caller may read and write."""

import hashlib
import itertools
import ntpath
import os
import re
import shutil
import sys
import tempfile
import unicodedata
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from surefoot.errors import InputError, PolicyError
from surefoot.policy import marks
from surefoot.policy.kinds import OWN_FORMATS, Kind, kind_of
from surefoot.settings import Settings
from surefoot.storage import Artifact, home, make_folders, write_atomic

_LONGEST_NAME = 180  # Bytes. File systems stop at 255, and a number may be added.
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_SHARE_OR_DEVICE = re.compile(r"[/\\]([/\\]|\?\?)")

REPLACING = ", in place of what it held"

STAGED: ContextVar[Callable[[Path], str | None]] = ContextVar("staged", default=lambda _: None)
"""Gives what the job under way has saved to a path. The job reads that, though it has yet to take the file's place."""


@dataclass(frozen=True, slots=True)
class Destination:
    path: Path
    replaces: bool = False
    marked: bool = True

    def __str__(self) -> str:
        return f"{self.path}{REPLACING * self.replaces}"

    def write(self, data: bytes | str) -> Artifact:
        (marks.write_marked if self.marked else write_atomic)(self.path, data)
        return replace(Artifact.of(self.path), replaced=self.replaces)

    def note_written(self) -> None:
        """For a file that was not written by `write`."""
        marks.mark(self.path, Artifact.of(self.path).sha256)


class FilePolicy:
    """Links are resolved before anything is judged, and a relative path starts at the output folder."""

    def __init__(self, settings: Settings) -> None:
        self._output = _real(settings.output_dir)
        self._grants = [_real(path) for path in settings.allow_file]
        own = (settings.secrets, settings.key_file, home() / "profiles")
        self._credentials = [_real(path) for path in own if path]
        self._lent: list[Path] = []
        self._drafts: Path | None = None
        self.saved: set[Path] = set()
        """The files of data that have been written, which a program may read again."""

    def readable(self, path: str, also: Collection[Path] = ()) -> Path:
        """A file that may be uploaded or opened. `also` holds the session's own downloads."""
        real = self.resolve(path)
        # Permission comes first, so that a refusal does not tell whether the file exists.
        if real not in self._grants and real not in map(_real, also):
            inside = [real.relative_to(grant) for grant in self._grants if real.is_relative_to(grant)]
            if not inside:
                message = f"{path} is not available. The operator can grant it or its folder with --allow-file."
                raise PolicyError("file_denied", message, path=path)
            if all(map(_is_hidden, inside)) or self._holds_credentials(real):
                message = f"{path} is hidden or holds credentials, so it needs an --allow-file of its own."
                raise PolicyError("file_denied", message, path=path)
        with _reporting(path):
            if (staged := STAGED.get()(real)) is not None:
                return self._draft(real.name, staged)
            if not real.is_file():
                cause = "is not a file" if real.exists() else "does not exist"
                raise InputError("file_missing", f"{real} {cause}.", path=path, folder=real.is_dir())
        return real

    def writable(self, path: str) -> Path:
        """A place under the output folder, whose parent folders now exist."""
        real = self._under_output(path)
        with _reporting(path):
            if real == self._output or real.is_dir():
                raise InputError("bad_path", f"{real} is a folder. Give a file's name.", path=path)
            make_folders(real.parent)
        return real

    def destination(self, path: str, kind: Kind) -> Destination:
        """A writable place that holds nothing, or an earlier file of ours of this kind."""
        real = self.writable(path)
        with _reporting(path):
            taken = marks.holds_something(real)
            if taken and (held := kind_of(real)) != kind:
                what = f"is {held}" if held else f"exists and is not {kind}"
                raise InputError(
                    "file_exists", f"{real} {what}, so it is not replaced. Choose another name.", path=path
                )
            if kind not in OWN_FORMATS:
                marks.refuse_if_foreign(real)
        return Destination(real, taken, kind not in OWN_FORMATS)

    def fresh(self, name: str, folder: str = "") -> Path:
        """Create an empty private file with a safe form of `name`, numbered if that is taken."""
        parent = self._under_output(folder)
        stem, suffix = _safe_name(name)
        names = itertools.chain([stem + suffix], (f"{stem}-{number}{suffix}" for number in itertools.count(2)))
        with _reporting(str(parent)):
            make_folders(parent)
            return next(parent / candidate for candidate in names if _reserve(parent / candidate))

    def resolve(self, path: str) -> Path:
        """The file that a caller means. This grants nothing."""
        # Windows signs in to a share's host as soon as a path there is looked at, so this is judged by its text.
        if _SHARE_OR_DEVICE.match(path):
            written = PureWindowsPath(ntpath.normpath(path))
            if not any(written.is_relative_to(str(folder)) for folder in (self._output, *self._grants)):
                message = f"{path} is on a network share. The operator can grant it or its folder with --allow-file."
                raise PolicyError("file_denied", message, path=path)
        # On NTFS "secrets.toml::$DATA" is another name for the file, and "a.txt:b" a hidden part of one.
        if sys.platform == "win32" and ":" in ntpath.splitdrive(path)[1]:
            raise InputError("bad_path", f"Cannot use {path[:200]!r}: a name on Windows has no colon.", path=path)
        with _reporting(path):
            return _real(self._output / (Path(path).expanduser() if path.startswith(("~/", "~\\")) else path))

    @contextmanager
    def lending(self, paths: Collection[Path]) -> Iterator[None]:
        """Let these files be written until the block ends. It is for those that the user names in a command."""
        self._lent += (lent := [_real(path) for path in paths])
        try:
            yield
        finally:
            for path in lent:
                self._lent.remove(path)

    def _draft(self, name: str, content: str) -> Path:
        """It stays until the end, since a page reads an upload only when its form is sent."""
        if self._drafts is None:
            self._drafts = Path(tempfile.mkdtemp(prefix="surefoot-drafts-"))
            weakref.finalize(self, shutil.rmtree, self._drafts, ignore_errors=True)
        draft = self._drafts / hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16] / name
        if not draft.exists():
            write_atomic(draft, content)
        return draft

    def _under_output(self, path: str) -> Path:
        real = self.resolve(path)
        if real in self._lent:
            return real
        if not real.is_relative_to(self._output):
            message = f"{path} is outside the output folder {self._output}. Give a relative path."
            raise PolicyError("file_denied", message, path=path)
        # The output folder may be a project, whose hidden files configure programs that run.
        if _is_hidden(real.relative_to(self._output)) or self._holds_credentials(real):
            message = f"{path} is hidden or holds credentials, so it cannot be written. Choose another name."
            raise PolicyError("file_denied", message, path=path)
        return real

    def _holds_credentials(self, real: Path) -> bool:
        return any(_folded(real).is_relative_to(_folded(path)) for path in self._credentials)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Unlike Path.resolve, this treats a loop of links alike in every Python.


def _folded(path: Path) -> Path:
    """macOS opens one file under names that differ in case or in how an accent is written."""
    return Path(unicodedata.normalize("NFC", str(path)).casefold())


def _is_hidden(relative: Path) -> bool:
    return any(part.startswith(".") for part in relative.parts)


def _reserve(path: Path) -> bool:
    try:
        path.touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        return False
    return True


def _safe_name(name: str) -> tuple[str, str]:
    """The stem and suffix of a name that is visible, plain and valid on every system."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    # Category C holds controls, halves of surrogate pairs, and the marks that make "fdp.exe" read as "exe.pdf".
    name = "".join("_" if char in '<>:"|?*' or unicodedata.category(char)[0] == "C" else char for char in name)
    name = re.sub(r"\s+", " ", name).lstrip(". -").rstrip(". ") or "file"
    if _WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    ending = re.search(r"(\.tar)?\.\w{1,10}$", name)
    suffix = ending[0] if ending else ""
    return name.removesuffix(suffix).encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip(". "), suffix


@contextmanager
def _reporting(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is not a valid path"
        raise InputError("bad_path", f"Cannot use {path[:200]!r}: {cause}.", path=path) from error
