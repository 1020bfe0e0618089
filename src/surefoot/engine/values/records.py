"""Making a list's rows into like records, and telling what each is known by."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise

Record = dict[str, str]

GROUP = "group"
_UNNAMED_PART = "\0"
_UNNAMED = re.compile(r"(column|part) \d+|url")
_OF_A_CARD = {"title", "text", "url"}
_AGE = re.compile(r"\b(ago|just now|yesterday)\b|^\d+ ?[smhdw]$|^\d\d?:\d\d", re.IGNORECASE)
_NAMES_A_KEY = re.compile(r"\b(id|key|no|nr|number|sku|code|url|e-?mail)\b|#", re.IGNORECASE)


def tidied(rows: Sequence[Record]) -> list[Record]:
    """Every record gets every column. One with no name is left out if it says the same in each, as buttons do."""
    rows = _with_parts_numbered(rows)
    columns = dict.fromkeys(column for row in rows for column in row)
    cards = columns.keys() >= _OF_A_CARD

    def tells(name: str) -> bool:
        texts = {each.get(name, "") for each in rows}
        if cards and name not in _OF_A_CARD:
            return len(texts) > 1 and any(
                each.get(name, "") not in ("", each.get("title"), each.get("text")) for each in rows
            )
        return not _UNNAMED.fullmatch(name) or (texts != {""} and (len(texts) > 1 or 1 in (len(rows), len(columns))))

    kept, numbers = filter(tells, columns), count(1)
    names = {name: f"part {next(numbers)}" if cards and name.startswith("part ") else name for name in kept}
    return [{new: row.get(name, "") for name, new in names.items()} for row in rows]


def _with_parts_numbered(rows: Sequence[Record]) -> list[Record]:
    """Where every row has as many parts, their order is enough. Otherwise their places in the markup are."""
    places = [[key for key in row if key.startswith(_UNNAMED_PART)] for row in rows]
    even = len(set(map(len, places))) == 1
    numbers = {key: number for number, key in enumerate(dict.fromkeys(key for keys in places for key in keys), 1)}

    def numbered(row: Record, keys: list[str]) -> Record:
        return {
            f"part {keys.index(key) + 1 if even else numbers[key]}" if key in keys else key: text
            for key, text in row.items()
        }

    return [numbered(row, keys) if keys else row for row, keys in zip(rows, places, strict=True)]


def steady_columns(records: Sequence[Record]) -> list[str]:
    """Those that stay as they are while other rows come and go, and while time passes."""

    def is_steady(name: str) -> bool:
        texts = [each.get(name, "") for each in records]
        return not (name.startswith(("part ", _UNNAMED_PART)) or name in ("drawn as", GROUP) or _are_ages(texts))

    return list(filter(is_steady, records[0])) if records else []


def _are_ages(texts: Sequence[str]) -> bool:
    return any(len(text) < 30 and _AGE.search(text) for text in texts)


def counts_rows(texts: Sequence[str]) -> bool:
    """Whether a column runs 1, 2, 3, which may say where a row is and not which it is."""
    numbers = [int(text.rstrip(".")) for text in texts if text.rstrip(".").isdecimal()]
    return len(numbers) == len(texts) > 1 and all(later == each + 1 for each, later in pairwise(numbers))


def names_a_key(column: str) -> bool:
    return bool(_NAMES_A_KEY.search(column))


def key_of(records: Sequence[Record]) -> list[str]:
    """The fewest columns that tell the records apart, as far as any do. Running numbers are the last resort."""
    steady = steady_columns(records)
    texts = {name: [each.get(name, "") for each in records] for name in steady}
    places = [name for name in steady if counts_rows(texts[name])]
    others = [name for name in steady if name not in places]

    def rank(name: str) -> tuple[bool, ...]:
        amounts = not any(map(str.isalpha, "".join(texts[name][:20])))
        return name != "url", not names_a_key(name), name == "text", amounts

    unique = [name for name in others if all(texts[name]) and len(set(texts[name])) == len(records)]
    if unique:
        return [min(unique, key=rank)]
    if ids := [name for name in places if names_a_key(name) and name != "#"]:
        return ids[:1]
    key: list[str] = []
    for name in sorted(others, key=lambda name: -len(set(texts[name]))):
        if key and max(Counter(values_of(each, key) for each in records).values()) == 1:
            return key
        key.append(name)
    apart = key and max(Counter(values_of(each, key) for each in records).values()) == 1
    return key if apart or not places else [*key, *places]


def values_of(record: Record, columns: Sequence[str]) -> tuple[str, ...]:
    return tuple(record.get(name, "") for name in columns)
