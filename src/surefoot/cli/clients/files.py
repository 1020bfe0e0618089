"""Edit a client's settings file. It is the user's, so its comments, layout, encoding and mode all stay."""

import codecs
import json
import re
import stat
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from surefoot.cli.clients import jsonc, toml
from surefoot.errors import InputError
from surefoot.storage import write_atomic

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-8"}


def put(path: Path, key: str, name: str, entry: dict[str, Any]) -> bool:
    """Add the entry, or update it and keep what the user added to it. Returns whether the file changed."""
    file = _File.read(path)
    text = file.text if file.text.strip() or file.is_toml else "{}\n"
    old = file.servers(key).get(name)
    changes = list(_changes((key, name), old, entry))
    for place, value in changes:
        text = (toml if file.is_toml else jsonc).put(text, place, value)
    if changes:
        file.write(text)
    return bool(changes)


def drop(path: Path, key: str, name: str) -> bool:
    """Remove the entry. Returns whether it was there."""
    file = _File.read(path)
    if name not in file.servers(key):
        return False
    file.write((toml if file.is_toml else jsonc).drop(file.text, (key, name)))
    return True


def snippet(path: Path, key: str, name: str, entry: dict[str, Any]) -> str:
    """A file that holds only this entry."""
    return toml.put("", (key, name), entry) if path.suffix == ".toml" else jsonc.put("{}\n", (key, name), entry)


@dataclass(frozen=True)
class _File:
    path: Path
    text: str
    mark: bytes
    newline: str

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            raw = path.read_bytes() if path.exists() else b""
            mark = next(mark for mark in _MARKS if raw.startswith(mark))
            # Bytes of some other code page pass through untouched.
            text = raw[len(mark) :].decode(_MARKS[mark], errors="surrogateescape")
        except (OSError, UnicodeError) as error:
            raise InputError("file_unreadable", f"Cannot read {path}: {error}.", path=str(path)) from error
        endings = set(re.findall(r"\r\n?|\n", text))
        newline = endings.pop() if len(endings) == 1 else "\n"
        return cls(path, text.replace(newline, "\n"), mark, newline)

    @property
    def is_toml(self) -> bool:
        return self.path.suffix == ".toml"

    def servers(self, key: str) -> dict[str, Any]:
        settings = self._parse(self.text, "is not valid") if self.text.strip() else {}
        servers = settings.get(key, {}) if isinstance(settings, dict) else None
        if not isinstance(servers, dict):
            raise self._invalid(f'should hold its servers by name under "{key}"')
        return servers

    def write(self, text: str) -> None:
        self._parse(text, "is laid out in a way that cannot be edited safely")
        target = self.path.resolve()  # Dotfiles are often links, which a rename would replace.
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        text = text.replace("\n", self.newline)
        write_atomic(target, self.mark + text.encode(_MARKS[self.mark], errors="surrogateescape"))
        if mode is not None:
            target.chmod(mode)

    def _parse(self, text: str, otherwise: str) -> Any:
        try:
            return (toml if self.is_toml else jsonc).loads(text)
        except (tomllib.TOMLDecodeError, json.JSONDecodeError) as error:
            raise self._invalid(f"{otherwise}: {error}") from error

    def _invalid(self, cause: str) -> InputError:
        message = f"{self.path} {cause}. It was not changed. Mend it, or edit it by hand with the help of --print."
        return InputError("file_invalid", message, path=str(self.path))


def _changes(place: tuple[str, ...], old: Any, new: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    """What must be set, and where. The user's own keys are kept, and Codex's variables, time-outs and `required`."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            yield from _changes((*place, key), old.get(key), value)
        return
    if place[-1] == "env_vars" and isinstance(old, list):
        new = old + [name for name in new if name not in old]
    chosen_by_user = old is not None and (place[-1] == "required" or place[-1].endswith("_timeout_sec"))
    if old != new and not chosen_by_user:
        yield place, new
