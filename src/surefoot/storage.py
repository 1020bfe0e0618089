"""Files on disk: where ours live, how we write them, and how we read the ones that people write."""

import codecs
import hashlib
import json
import locale
import os
import re
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import platformdirs
from filelock import FileLock, Timeout

from surefoot.errors import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_DEEPEST = 100
_EXCESSIVE = f"is nested more than {_DEEPEST} levels deep, or holds a number with thousands of digits."


@dataclass(frozen=True)
class Artifact:
    """A file that we made, with what a caller needs to check it."""

    path: Path
    size: int
    sha256: str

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
        path.mkdir(mode=0o700, exist_ok=True)


def private_dir(path: Path) -> Path:
    """Make a folder that only this user can enter, or close an existing one to others."""
    make_folders(path)
    path.chmod(0o700)
    return path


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


def read_text(path: Path, what: str) -> str:
    """Read text in whatever encoding an editor saved it, with newlines as `\\n`.

    `what` names the kind of file in errors, as in "secrets file".
    """
    try:
        raw = path.read_bytes()
    except FileNotFoundError as error:
        raise InputError("file_missing", f"The {what} {path} does not exist.", path=str(path)) from error
    except OSError as error:
        message = f"Cannot read the {what} {path}: {error.strerror}."
        raise InputError("file_unreadable", message, path=str(path)) from error
    text = _decode(raw)
    if text is None or "\0" in text:
        raise _invalid(path, what, "is not text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, what: str) -> dict[str, Any]:
    text = read_text(path, what)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _invalid(path, what, f"is not valid TOML: {error}.{_hint(text)}") from error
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
        cause = f"is not valid JSON: {error.msg} (at line {error.lineno}, column {error.colno}).{_hint(text)}"
        raise _invalid(path, what, cause) from error
    except (ValueError, RecursionError) as error:
        raise _invalid(path, what, _EXCESSIVE) from error
    if _too_deep(value):
        raise _invalid(path, what, _EXCESSIVE)
    return value


def _too_deep(value: Any) -> bool:
    """The parser takes far more levels than what reads or writes the value afterwards."""
    level = [value]
    for _ in range(_DEEPEST):
        containers = (each for each in level if isinstance(each, dict | list))
        level = [inner for each in containers for inner in (each.values() if isinstance(each, dict) else each)]
    return bool(level)


def _decode(raw: bytes) -> str | None:
    if marked := next((encoding for mark, encoding in _MARKS if raw.startswith(mark)), None):
        encodings = [marked]
    elif b"\0" in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    else:
        # Old Windows programs save in the system's code page. Elsewhere, the Western one is the likeliest.
        encodings = ["utf-8", locale.getencoding(), "cp1252"]
    for encoding in encodings:
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def _hint(text: str) -> str:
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
    return ""


def _invalid(path: Path, what: str, cause: str) -> InputError:
    return InputError("file_invalid", f"The {what} {path} {cause}", path=str(path))


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError("file_unwritable", f"Cannot write {path}: {error.strerror}.", path=str(path))
