"""Arguments as models really send them, taken wherever the meaning is beyond doubt."""

import difflib
import json
import types
from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from surefoot.engine.values.quoting import quote
from surefoot.errors import InputError
from surefoot.settings.pydantic_quirks import own_words


class Arguments(BaseModel):
    """Takes a number for a string, JSON in a string for a list, one item for a list, and a choice in any case."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    synonyms: ClassVar[dict[str, str]] = {}
    """Other names for fields, or for a field's choices."""

    @classmethod
    def parse(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            problems = [_explain(problem) for problem in error.errors()[:3]]
            raise InputError("bad_argument", " ".join(problems)) from None

    @model_validator(mode="before")
    @classmethod
    def _take_liberally(cls, given: Any) -> Any:
        given = _unpacked(given)
        if not isinstance(given, dict):
            return given
        taken: dict[str, Any] = {}
        for key, value in cls.rewrite(dict(given)).items():
            name = key if key in cls.model_fields else cls.synonyms.get(str(key).lower(), str(key).lower())
            if value is None:
                continue
            if name not in cls.model_fields:
                raise ValueError(f"there is no argument {str(key)[:40]!r}. {_offer(name, cls.model_fields)}")
            if name in taken and taken[name] != value:
                raise ValueError(f"{name} is given twice")
            taken[name] = cls._coerce(value, cls.model_fields[name].annotation)
        return taken

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A subclass's own liberties, taken first."""
        return given

    @classmethod
    def _coerce(cls, value: Any, annotation: Any) -> Any:
        if get_origin(annotation) in (Union, types.UnionType):
            annotation = get_args(annotation)[0]
        kind = get_origin(annotation) or annotation
        if kind is Literal and isinstance(value, str):
            choice = value.strip().lower()
            choice = choice if choice in get_args(annotation) else cls.synonyms.get(choice, choice)
            if choice not in get_args(annotation):
                raise ValueError(f"{value[:40]!r} is not known. {_offer(choice, get_args(annotation))}")
            return choice
        if kind is str and isinstance(value, int | float):
            return json.dumps(value)
        if kind is str and isinstance(value, str):
            return value.encode(errors="replace").decode()
        if kind is dict:
            return _unpacked(value)
        if kind in (list, tuple):
            value = _unpacked(value)
            items = value if isinstance(value, list | tuple) else [value]
            return [cls._coerce(item, get_args(annotation)[0]) for item in items]
        return value


def _unpacked(value: Any) -> Any:
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            return value  # It only looks like JSON. Validation says so if it had to be.
    return value


def _offer(given: str, known: Iterable[str]) -> str:
    names = list(known)
    close = difflib.get_close_matches(given[:40], names, n=1, cutoff=0.75)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(names)}."


def _explain(problem: Any) -> str:
    where = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
    if problem["type"] == "missing":
        return f"{where} is required."
    if problem["type"] == "model_type":
        return f"{where or 'The arguments'} must be a JSON object."
    message = own_words(problem["msg"]).replace("Input should", "it should")
    message = f"{where}: {message}" if where else message[0].upper() + message[1:]
    return message if message.endswith((".", "?")) else f"{message}."


def chosen_from(words: Collection[str], known: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    """What some words, each a key of `known`, stand for together."""
    chosen: dict[str, Any] = {}
    for word in words:
        if word not in known:
            raise InputError("bad_argument", f"{quote(word, 40)} is not known. Choose from: {', '.join(known)}.")
        if any(chosen.get(name, value) != value for name, value in known[word].items()):
            raise InputError("bad_argument", f"{word} contradicts another of the choices. Give one of them.")
        chosen |= known[word]
    return chosen
