"""Files on disk: where ours live, how we write them, and how we read the ones that people write."""

import codecs
import errno
import hashlib
import json
import locale
import os
import re
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import platformdirs
from filelock import FileLock, Timeout

from surefoot.errors import InputError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_DEEPEST = 100
_EXCESSIVE = f"is nested more than {_DEEPEST} levels deep, or holds a number with thousands of digits."


@dataclass(frozen=True)
class Artifact:
    """A file that we made, with what a caller needs to check it."""

    path: Path
    size: int
    sha256: str
    replaced: bool = field(default=False, compare=False)
    """Whether it took the place of an earlier file."""

    @classmethod
    def of(cls, path: Path) -> Self:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
            return cls(path, file.tell(), digest)


def home() -> Path:
    """The folder of all per-user state. It may not exist yet."""
    if chosen := os.environ.get("SUREFOOT_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("surefoot", appauthor=False)


def make_folders(path: Path) -> None:
    """Like `mkdir -p`, but what it makes is private. A folder that exists keeps its mode."""
    if not path.is_dir():
        if path.parent != path:
            make_folders(path.parent)
        try:
            path.mkdir(mode=0o700, exist_ok=True)
        except FileExistsError as error:
            raise NotADirectoryError(errno.ENOTDIR, f"{path} is not a folder", str(path)) from error


def private_dir(path: Path) -> Path:
    """Make a folder that only this user can enter, or close an existing one to others."""
    try:
        make_folders(path)
        path.chmod(0o700)
    except OSError as error:
        raise unusable(path, error) from error
    return path


def unusable(path: Path, error: OSError) -> InputError:
    """The system's refusal of a file or a folder, with the way out."""
    fix = "Set SUREFOOT_HOME to move it." if path.is_relative_to(home()) else "Mend that, or choose another place."
    return InputError("file_unwritable", f"Cannot use {path}: {error.strerror}. {fix}", path=str(path))


def write_atomic(path: Path, data: bytes | str) -> None:
    """Write a private file so that a reader, or a crash, finds either all the old content or all the new."""
    # A page can hand us half a surrogate pair, which UTF-8 cannot hold.
    content = data.encode(errors="replace") if isinstance(data, str) else data
    try:
        make_folders(path.parent)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".surefoot-", suffix=".tmp")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error


def append_line(path: Path, line: bytes) -> None:
    """It is on the disk when this returns. Raises `OSError`, and then leaves no part of it."""
    with path.open("r+b", buffering=0) as file:
        end = file.seek(0, os.SEEK_END)
        try:
            while line:
                line = line[file.write(line) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(end)
            raise


@contextmanager
def sole_use(path: Path, what: str) -> Iterator[None]:
    """Keep other runs from a file. The system lets go when its owner dies, so a kill leaves nothing to clean up."""
    lock = FileLock(f"{path}.lock", blocking=False, thread_local=False)
    try:
        make_folders(path.parent)
        lock.acquire()
    except Timeout:
        message = f"The {what} {path} is in use by another run. Wait for it, or end it."
        raise InputError(f"{what}_busy", message, path=str(path)) from None
    except OSError as error:
        raise _unwritable(path, error) from error
    try:
        yield
    finally:
        lock.release()
        if not path.exists():  # With nothing to go on from, nobody can be waiting for it.
            Path(lock.lock_file).unlink(missing_ok=True)


def is_locked(path: Path | str) -> bool:
    """Whether someone holds this lock file."""
    try:
        with FileLock(path, blocking=False):
            return False
    except Timeout:
        return True


def read_bytes(path: Path, what: str) -> bytes:
    """`what` names the kind of file in errors, as in "secrets file"."""
    try:
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError("file_missing", f"The {what} {path} does not exist.", path=str(path)) from error
    except OSError as error:
        message = f"Cannot read the {what} {path}: {error.strerror}."
        if path == Path():  # As an empty string becomes.
            message = f"The path of the {what} is empty, or is the working folder. Name a file."
        raise InputError("file_unreadable", message, path=str(path)) from error


def read_text(path: Path, what: str) -> str:
    """Read text in whatever encoding an editor saved it, with newlines as `\\n`."""
    return decode(read_bytes(path, what), path, what)


def decode(raw: bytes, path: Path, what: str, encoding: str | None = None) -> str:
    """The text of a file in `encoding`, or else in Unicode or the usual code page."""
    # Given every code page to choose from, a detector misreads short Western files: "Peña" comes out as "Peńa".
    chosen = encoding or _likeliest_encoding(raw, [*_UNICODE, _usual_code_page()])
    if chosen is None:
        raise _invalid(path, what, "is not text, or holds control characters. Save it as plain text in UTF-8.")
    try:
        text = raw.decode(chosen)
    except LookupError as error:
        raise _invalid(path, what, f"cannot be read as {chosen}, which is not an encoding such as cp1251.") from error
    except UnicodeError as error:
        raise _invalid(path, what, f"cannot be read as {chosen}. Save it as UTF-8.") from error
    if not encoding and chosen not in _UNICODE and raw.startswith(codecs.BOM_UTF8):
        raise _invalid(path, what, "mixes UTF-8 with another encoding. Save it as UTF-8.")
    if "\0" in text:
        raise _invalid(path, what, "is not text: it holds a NUL character. Save it as plain text in UTF-8.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _likeliest_encoding(raw: bytes, among: Sequence[str]) -> str | None:
    """None if the bytes are not text."""
    if raw.isascii() and b"\0" not in raw:  # Most settings files, which spares a start the detector's 0.1 s.
        return "utf-8"
    import chardet

    return chardet.detect(
        raw, include_encodings=among, no_match_encoding=among[-1], max_bytes=len(raw), compat_names=False
    )["encoding"]


def _usual_code_page() -> str:
    """Old Windows programs save in the system's code page. Elsewhere, the Western one is the likeliest."""
    system = codecs.lookup(locale.getencoding()).name
    return "cp1252" if system in ("utf-8", "ascii") else system


def read_toml(path: Path, what: str) -> dict[str, Any]:
    text = read_text(path, what)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _invalid(path, what, f"is not valid TOML: {error}.{syntax_hint(text)}") from error
    except (ValueError, RecursionError) as error:
        raise _invalid(path, what, _EXCESSIVE) from error


def read_versioned_toml(path: Path, what: str) -> dict[str, Any]:
    """A file of ours that people write, without its `version`. They may leave that out, or name a table so."""
    table = read_toml(path, what)
    if not isinstance(table.get("version"), dict) and table.pop("version", 1) not in (1, "1"):
        raise _invalid(path, what, "is not of version 1, which this Surefoot reads. Upgrade Surefoot.")
    return table


def read_json(path: Path, what: str) -> Any:
    text = read_text(path, what)
    if not text.strip():
        raise _invalid(path, what, "is empty.")
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"is not valid JSON: {error.msg} (at line {error.lineno}, column {error.colno}).{syntax_hint(text)}"
        raise _invalid(path, what, cause) from error
    except (ValueError, RecursionError) as error:
        raise _invalid(path, what, _EXCESSIVE) from error
    if too_deep(value):
        raise _invalid(path, what, _EXCESSIVE)
    return value


def too_deep(value: Any) -> bool:
    """The parser takes far more levels than what reads or writes the value afterwards."""
    level = [value]
    for _ in range(_DEEPEST):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [inner for each in containers for inner in (each.values() if isinstance(each, dict) else each)]
    return bool(level)


def syntax_hint(text: str) -> str:
    """Name the slips that a parser's own message leaves obscure. The text is not quoted: it may hold a secret."""
    if text.lstrip().startswith("```"):
        return " Take away the Markdown fence (```) around it."
    if re.search(r"^\s*(//|/\*)", text, re.MULTILINE):
        return " Take out the comments."
    if re.search(r"[=:\[]\s*[“”‘’]", text):
        return ' Use straight quotes (") in place of curly ones.'
    if re.search(r'"[A-Za-z]:\\[^\\]', text):
        return " Write Windows paths with forward slashes."
    if "\N{NO-BREAK SPACE}" in text:
        return " It holds no-break spaces; retype them as ordinary ones."
    if re.search(r",\s*}", text) or (re.match(r"\s*(\[\s*)?\{", text) and re.search(r",\s*]", text)):
        return " Take out the comma after the last item."
    return ""


def _invalid(path: Path, what: str, cause: str) -> InputError:
    return InputError("file_invalid", f"The {what} {path} {cause}", path=str(path))


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError("file_unwritable", f"Cannot write {path}: {error.strerror}.", path=str(path))
