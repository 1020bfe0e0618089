"""Whether two names mean the same. This is what keeps "Save" from ever becoming "Delete"."""

import re
from enum import IntEnum
from functools import lru_cache

from surefoot.engine.values.names import plain
from surefoot.recipes.healing import vocabulary as known

_STANDS_FOR = {phrase: group[0] for group in known.SYNONYMS for phrase in group}
_SYNONYM = re.compile(rf"\b({'|'.join(sorted(_STANDS_FOR, key=len, reverse=True))})s?\b")
_TALLY = re.compile(r"\(\d+\)")
_QUOTED = re.compile(r"(?: (?:to|for|of|in))? ['\"‘“](.+)['\"’”]$")
_WORD = re.compile(r"[^\W_]+[+#]*")


class Likeness(IntEnum):
    OPPOSED = 0
    """They are known to mean different things."""
    UNRELATED = 1
    CLOSE = 2
    """One says all that the other does, and a little more."""
    SAME = 3


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    spoken = _SYNONYM.sub(lambda found: _STANDS_FOR[found[1]], " ".join(_WORD.findall(plain(name).casefold())))
    said = [_singular(word) for word in spoken.split()]
    # "Change" is filler in "Save changes" and the action in "Change password". A last "A" is a label, as in "Plan A".
    kept = [
        "edit" if word == "change" else word
        for at, word in enumerate(said)
        if word not in known.FILLER or (word, at) in (("change", 0), ("a", len(said) - 1))
    ]
    return tuple(dict.fromkeys(kept or said)) or (plain(name),)


def attribute_words(value: str) -> set[str]:
    """The words of an id or a field name, such as `ctl00$txtEmail`."""
    return set(words(re.sub(r"(?<=[a-z])(?=[A-Z])|\d+", " ", value)))


def likeness(was: str, now: str) -> Likeness:
    if plain(was) == plain(now):
        return Likeness.SAME
    was, now = _spelled_out(was, now)
    old, new = set(words(was)), set(words(now))
    if not (was and now):
        return Likeness.UNRELATED
    if old == new:
        # "USD to EUR" is not "EUR to USD", nor is "-5" "5".
        ordered = "to" in old or any(map(_has_digit, old))
        same = not ordered or (words(was) == words(now) and _figures(was) == _figures(now))
        return Likeness.SAME if same else Likeness.OPPOSED
    lost, gained = old - new, new - old
    if lost | gained == {"add", "new"} and lost and gained:
        return Likeness.SAME
    if _opposed(lost, gained, shared=bool(old & new)):
        return Likeness.OPPOSED
    if lost <= known.KINDRED and gained <= known.KINDRED and lost and gained:
        return Likeness.CLOSE
    if not (lost and gained) and len(lost | gained) <= max(2, len(old & new)):
        return Likeness.CLOSE
    return Likeness.UNRELATED


def harmless(was: str, now: str, context: set[str], *, acts: bool) -> bool:
    """Whether the words that one name has over the other are known not to make it another thing.

    They may be padding, or be taken from the `context` that was recorded. On a control that `acts` they may also give
    the action its object, as "Book room" does "Book". Any other word, as in "Internal status", may mean something else.
    """
    old, new = map(words, _spelled_out(was, now))
    changed = set(old) ^ set(new)
    if changed <= known.PADDING or (changed <= known.KINDRED and len(old) == len(new)):
        return True
    if changed & known.ACTIONS or is_grave(was) or ("(" in was) != ("(" in now):
        return False
    return changed <= known.PADDING | context or (acts and old[0] == new[0] and old[0] in known.ACTIONS)


def contradicts(was: str, now: str) -> bool:
    """Whether they are opposed by what their words mean, and not just by saying one thing of two subjects."""
    old, new = set(words(was)), set(words(now))
    return _opposed(old - new, new - old, shared=False) if old != new else likeness(was, now) is Likeness.OPPOSED


def subject_of(name: str) -> tuple[str, str]:
    """A name without the subject that it ends by quoting, as in "Edit 'Home'", and that subject."""
    found = _QUOTED.search(name)
    return (name[: found.start()], found[1]) if found else (name, "")


def is_grave(name: str) -> bool:
    return not known.GRAVE.isdisjoint(words(name))


def _opposed(lost: set[str], gained: set[str], *, shared: bool) -> bool:
    changed = lost | gained
    if changed & known.QUALIFIERS or changed & known.GRAVE or any(map(_has_digit, changed)):
        return True
    if any(prefix + one == other for one in changed for other in changed for prefix in known.NEGATING_PREFIXES):
        return True
    if any(lost & group and gained & group for group in known.CONTRASTS):
        return True
    if lost & known.ACTIONS and gained & known.ACTIONS:
        return not changed & known.ACTIONS <= known.KINDRED
    # "Edit Ada" and "Edit Bob": the same thing said of something else.
    return shared and bool(lost) and bool(gained)


def _spelled_out(was: str, now: str) -> tuple[str, str]:
    """A name that is only a sign, such as "«", is a word of any name that has it."""
    return ("sign", now.replace(was, " sign ")) if was and not _WORD.search(was) else (was, now)


def _singular(word: str) -> str:
    plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")) and word != "this"
    return word[:-1] if plural else word


def _has_digit(word: str) -> bool:
    return any(character.isdigit() for character in word)


def _figures(name: str) -> list[str]:
    return re.findall(r"[-+−<>$€£]?\d[\d.,]*%?", _TALLY.sub("", name))
