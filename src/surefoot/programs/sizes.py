"""What a value from the sandbox would cost here. A list that holds another twice is small until it is written out."""

from typing import Any

_MOST = 48 * 2**20
"""In bytes. A reply or a file takes a few copies, which together stay within a program's memory."""
_ITEM, _CONTAINER = 16, 100


def is_too_large(value: Any) -> bool:
    try:
        return _size(value, {}) > _MOST
    except RecursionError:
        return True


def _size(value: Any, known: dict[int, tuple[Any, int]]) -> int:
    match value:
        case str():
            return _ITEM + len(value) * (1 if value.isascii() else 4)
        case bytes():
            return _ITEM + 4 * len(value)
        case int():
            return _ITEM + value.bit_length() // 3
    if id(value) not in known:
        known[id(value)] = value, _size_of_parts(value, known)  # While the value lives, its id is its own.
    return known[id(value)][1]


def _size_of_parts(value: Any, known: dict[int, tuple[Any, int]]) -> int:
    match value:
        case dict():
            return _CONTAINER + sum(_size(key, known) + _size(each, known) for key, each in value.items())
        case list() | tuple() | set() | frozenset():
            return _CONTAINER + sum(_size(each, known) for each in value)
        case object(attributes=dict() as attributes):  # An instance of one of the program's classes.
            return _size(attributes, known)
    return _ITEM + len(str(value))
