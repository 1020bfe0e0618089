"""Running a recipe against another deployment, and holding its outputs against the recorded ones."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any
from urllib.parse import urlsplit

from surefoot.errors import InputError
from surefoot.recipes.format import Expect, Navigate, RecipeStep
from surefoot.recipes.results import Difference


class Move:
    """Puts `base_url` in place of the origin of a recipe's first address. Other origins stay."""

    def __init__(self, first_url: str, base_url: str) -> None:
        try:
            old, new = urlsplit(first_url), urlsplit(base_url.strip())
        except ValueError:
            old = new = urlsplit("")
        if new.scheme not in ("http", "https") or not new.netloc or new.query or new.fragment:
            raise InputError("bad_url", f"{base_url[:80]!r} is not a base URL. Give one like https://staging.example.")
        self._old = f"{old.scheme}://{old.netloc}"
        self._new, self._prefix = f"{new.scheme}://{new.netloc}", new.path.rstrip("/")

    def step(self, step: RecipeStep) -> RecipeStep:
        if isinstance(step, Navigate) and step.url:
            return step.model_copy(update={"url": self.url(step.url)})
        if isinstance(step, Expect) and step.kind == "url" and step.value:
            return step.model_copy(update={"value": self.url(step.value)})
        return step

    def url(self, url: str) -> str:
        rest = url.removeprefix(self._old)
        if rest == url or rest[:1] not in ("", "/", "?", "#"):
            return url
        return self._new + ("" if f"{rest}/".startswith(f"{self._prefix}/") else self._prefix) + rest

    def unmoved(self, text: str) -> str:
        """Text in which either deployment's addresses read alike."""
        return text.replace(self._new + self._prefix, "").replace(self._old + self._prefix, "").replace(self._old, "")


def differences(path: str, recorded: Any, now: Any, move: Move | None) -> Iterator[Difference]:
    """Where two outputs differ in more than white space and their deployment's address."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        for key in recorded | now:
            yield from differences(f"{path}.{key}", recorded.get(key), now.get(key), move)
    elif isinstance(recorded, list) and isinstance(now, list):
        for index, (was, is_now) in enumerate(zip_longest(recorded, now)):
            yield from differences(f"{path}[{index}]", was, is_now, move)
    elif isinstance(recorded, str) and isinstance(now, str):
        old, new = (_lines(move.unmoved(text) if move else text) for text in (recorded, now))
        if " ".join(old) != " ".join(new):
            yield Difference(path, *next(pair for pair in zip_longest(old, new) if pair[0] != pair[1]))
    elif recorded != now:
        yield Difference(path, recorded, now)


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]
