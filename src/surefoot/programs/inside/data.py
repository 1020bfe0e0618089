"""Values as they leave the sandbox. Monty would send the repr of whatever is not plain data."""

from typing import Any


def data(value: Any, strict: bool = False, seen: Any = None) -> Any:
    """With lists for views and iterators, and dictionaries for dataclasses. `strict` refuses what is no data."""
    if value is None or isinstance(value, (str, int, float)):
        return value
    seen = {} if seen is None else seen
    if id(value) not in seen:
        seen[id(value)] = (value, converted(value, strict, seen))  # While the value lives, its id is its own.
    return seen[id(value)][1]


def converted(value: Any, strict: bool, seen: Any) -> Any:
    kind = type(value).__name__
    if isinstance(value, dict):
        return {key: data(each, strict, seen) for key, each in value.items()}
    if hasattr(value, "__dataclass_fields__"):
        return {name: data(getattr(value, name), strict, seen) for name in value.__dataclass_fields__}
    if kind in ("Decimal", "date", "datetime", "time", "timedelta", "PosixPath"):
        return value
    try:
        items = None if kind == "bytes" else iter(value)
    except TypeError:
        items = None
    if items is not None:
        found = [data(each, strict, seen) for each in items]
        return tuple(found) if isinstance(value, tuple) else found
    if strict:
        kind = kind.split("_py_")[-1]
        raise TypeError(f"save() cannot write a value of type {kind}. Give text, numbers, lists or dictionaries.")
    return value


def savable(value: Any) -> Any:
    return data(value, True)
