"""What outlasts a redesign: where a link leads, where a form goes, and what the server calls a field."""

import re

from surefoot.engine.values.names import plain
from surefoot.recipes.format import Target
from surefoot.recipes.healing import vocabulary as known
from surefoot.recipes.healing.meaning import Likeness, attribute_words, contradicts, is_grave, likeness, words

_HARMLESS_IN_A_PATH = {"edit", "show"}


def same_place(was: str, now: str) -> bool:
    """Whether a path has only gained or lost a segment, as `/users/4/` has in `/users/edit/4/`."""
    old, new = ({*filter(None, re.split(r"[?#]", each)[0].split("/"))} for each in (was, now))
    changed = " ".join(old ^ new)
    if not (old and new and (old <= new or new <= old)) or len(old ^ new) > 1 or re.search(r"\d", changed):
        return False
    return (attribute_words(changed) - _HARMLESS_IN_A_PATH).isdisjoint(known.ACTIONS | known.GRAVE | known.QUALIFIERS)


def same_form(wanted: Target, found: Target) -> bool:
    """Whether their forms go the same way to the same place, with much the same fields as far as those are known."""
    (method, _, path), (method_now, _, path_now) = wanted.form.partition(" "), found.form.partition(" ")
    old, new = set(wanted.sends), set(found.sends)
    alike = not old or 2 * len(old & new) > min(len(old), len(new))
    return bool(method) and method == method_now and (path == path_now or same_place(path, path_now)) and alike


def same_field(wanted: Target, found: Target) -> bool:
    """Whether the server knows both by one name that says something, and their labels do not speak against it."""
    if not _same_telling_name(wanted, found) or (wanted.tag, wanted.type) != (found.tag, found.type):
        return False
    in_a_group = wanted.role in ("radio", "checkbox", "switch") or wanted.field.endswith("[]")
    if in_a_group and not wanted.choice and not (wanted.id and wanted.id == found.id):
        return False  # The others of its group have the same name.
    if (wanted.form and not same_form(wanted, found)) or contradicts(wanted.name, found.name):
        return False
    # "Price of apples" and "Price of pears" may both be `price`.
    old, new, own = set(words(wanted.name)), set(words(found.name)), attribute_words(wanted.field)
    return likeness(wanted.name, found.name) is not Likeness.OPPOSED or old - new <= own or new - old <= own


def same_request(wanted: Target, found: Target) -> bool:
    """Whether two buttons submit the same form in the same way, whatever they are called."""
    if not (wanted.sends and found.sends and same_form(wanted, found)) or is_grave(wanted.name) or is_grave(found.name):
        return False
    if _same_telling_name(wanted, found) and likeness(wanted.name, found.name) is not Likeness.OPPOSED:
        return True
    if not (wanted.only_submit and found.only_submit) or (wanted.field, wanted.choice) != (found.field, found.choice):
        return False
    (verb, *rest), (verb_now, *rest_now) = words(wanted.name), words(found.name)
    objects = set(rest) ^ set(rest_now)
    telling = objects & (known.QUALIFIERS | known.ACTIONS) or any(map(str.isdecimal, objects))
    return {verb, verb_now} <= known.COMMITS and not telling and not (objects and rest and rest_now)


def spelled_out(wanted: Target, found: Target) -> bool:
    """Whether a name has only gained the object that its id always had, as "Choose" in "Choose selected topics"."""
    own, added = attribute_words(wanted.id), plain(found.name).removeprefix(f"{plain(wanted.name)} ")
    same_id = own == attribute_words(found.id) and re.findall(r"\d+", wanted.id) == re.findall(r"\d+", found.id)
    if not same_id or len(own - known.GENERIC) < 2 or added == plain(found.name) or is_grave(found.name):
        return False
    return set(words(added)) <= own | {"selected"}


def both_open_menus(wanted: Target, found: Target) -> bool:
    """Whether both do no more than open a menu, and their names say no more than that."""
    opened = wanted.opens or "dropdown" in wanted.classes
    return opened and found.opens and {*words(wanted.name), *words(found.name)} <= known.OPENERS


def _same_telling_name(wanted: Target, found: Target) -> bool:
    """`field3` could now be anything, and the buttons of a group differ in their value."""
    same = (wanted.field, wanted.choice) == (found.field, found.choice) and "field" not in wanted.shared
    telling = any(len(word) > 2 for word in attribute_words(wanted.field) - known.GENERIC)
    return same and telling and not re.search(r"\d", wanted.field)
