"""Iteration that is as lazy as Python's, and that may call our functions.

Monty makes a list of a generator, of `zip` and of `enumerate` at once. It can stop for one of our functions in a `for`
and in `next`, but not while a builtin such as `list` or `sorted` is at work.
"""

import itertools
from typing import Any


class Generator:
    """Runs a comprehension once for each item, with each `for` held at one value. `rewriting.py` writes the calls."""

    def __init__(self, comprehension: Any) -> None:
        self.comprehension = comprehension
        self.iterators: list[Any] = []
        self.values: list[Any] = []
        comprehension(self)

    def held(self, depth: int) -> list[Any]:
        return self.values[depth : depth + 1]

    def enter(self, items: Any) -> list[Any]:
        self.iterators.append(iter(items))
        self.values.append(None)
        return []

    def passed(self, depth: int) -> bool:
        return depth < len(self.values) - 1

    def __iter__(self) -> Any:
        return self

    def __next__(self) -> Any:
        while self.iterators:
            value = next(self.iterators[-1], self)
            if value is self:
                self.iterators.pop()
                self.values.pop()
                continue
            self.values[-1] = value
            made = self.comprehension(self)
            if made:
                return made[0]
        raise StopIteration

    def __repr__(self) -> str:
        return "<generator object>"


def simple_generator(comprehension: Any) -> Any:
    """One with a single `for`, which Monty's own `map` and `filter` run several times as fast."""
    given: list[Any] = []

    def enter(items: Any) -> list[Any]:
        given.append(items)
        return []

    comprehension(None, enter)
    return map(lambda made: made[0], filter(None, map(comprehension, given[0])))  # noqa: C417


def is_lazy(items: Any) -> bool:
    return isinstance(items, Generator) or type(items).__name__ in ("map", "filter")


def whole(items: Any) -> Any:
    """What a builtin can read to its end."""
    return [item for item in items] if is_lazy(items) else items  # noqa: C416


def python_any(items: Any) -> bool:
    return next(filter(None, items), None) is not None


def python_all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def python_enumerate(iterable: Any, start: int = 0) -> Any:
    return map(lambda item, number: (number, item), iterable, itertools.count(start))


def python_zip(*iterables: Any, strict: bool = False) -> Any:
    if strict or not iterables:
        return iter(zip(*[whole(each) for each in iterables], strict=True))
    return map(lambda *items: items, *iterables)


def python_reversed(items: Any) -> Any:
    return iter(reversed(items))


def python_sorted(items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(whole(items))
    if key is None:
        return sorted(items, reverse=reverse)
    keys = [key(item) for item in items]
    return [items[at] for at in sorted(range(len(items)), key=lambda at: keys[at], reverse=reverse)]


def extreme(pick: Any, given: Any, key: Any, options: Any) -> Any:
    items = whole(given[0]) if len(given) == 1 else given
    if key is not None:
        items = list(items)
    if key is None or not items:
        return pick(items, **options)
    keys = [key(item) for item in items]
    return items[pick(range(len(items)), key=lambda at: keys[at])]


def python_min(*given: Any, key: Any = None, **options: Any) -> Any:
    return extreme(min, given, key, options)


def python_max(*given: Any, key: Any = None, **options: Any) -> Any:
    return extreme(max, given, key, options)


class Collection:
    """Stands in for a list, set or dictionary. It grows item by item, since a generator may be looking at it."""

    def __init__(self, items: Any) -> None:
        self.items = items

    def sort(self, *, key: Any = None, reverse: bool = False) -> None:
        ordered = python_sorted(self.items, key=key, reverse=reverse)
        self.items.sort(key=lambda _: 0)  # Raises for what cannot be sorted in place.
        self.items.clear()
        self.items.extend(ordered)

    def extend(self, more: Any) -> None:
        for part in parts(more):
            self.items.extend(part)

    def update(self, *others: Any, **named: Any) -> None:
        for other in others:
            for part in parts(other):
                self.items.update(part)
        if named:
            self.items.update(**named)


def parts(items: Any) -> Any:
    return map(lambda item: [item], items) if is_lazy(items) else [items]  # noqa: C417


def collection(owner: Any) -> Any:
    return Collection(owner) if isinstance(owner, (list, set, dict)) or type(owner).__name__ == "deque" else owner
