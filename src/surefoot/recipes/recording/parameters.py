"""Putting variables in place of their values, wherever a value stood for itself and not by chance."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote, unquote_plus

from surefoot.errors import InputError
from surefoot.recipes.format import Target
from surefoot.recipes.healing.candidates import family
from surefoot.recipes.variables import literal, names_in

_TELLING = 3
"""A shorter value, such as a quantity of 2, turns up in too many places to be followed into them."""
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/?#]*|", re.IGNORECASE)
OF_ONE_RECORD = {"id": "", "id_tail": "", "href": "", "key": "", "cells": (), "path": "", "choice": "", "css": ""}
"""What was true only of the element that the recorded value chose."""


class Parameters:
    def __init__(self, values: Mapping[str, str], typed: Sequence[str] = ()) -> None:
        self._marks: dict[str, str] = {}
        for name, value in values.items():
            if value in self._marks:
                message = f"{name} has the same value as {self._marks[value][2:-2]}. Record with different values."
                raise InputError("bad_argument", message)
            self._marks[value] = "{{" + name + "}}"
        telling = sorted((value for value in self._marks if len(value.strip()) >= _TELLING), key=len, reverse=True)
        # Not inside a word, a number or an address: "Ada" is not in "Adam", nor "100" in "100.50".
        self._inside = re.compile(rf"(?<!\w)(?<!\w[.@])({'|'.join(map(re.escape, telling)) or '(?!)'})(?![.@]?\w)")
        self._only_typed = {value for value in typed if len(value.strip()) < _TELLING}

    def whole(self, text: str) -> str:
        return self._marks.get(text) or literal(text)

    def typed(self, text: str) -> str:
        """Text that the caller gave."""
        if text in self._marks:
            return self._marks[text]
        parts = self._inside.split(text)
        return "".join(self._marks[part] if index % 2 else literal(part) for index, part in enumerate(parts))

    def shown(self, text: str) -> str:
        """Text of the page."""
        return literal(text) if text in self._only_typed or not text else self.typed(text)

    def url(self, url: str) -> str:
        """Only a whole segment of the path, or a whole value in the query, is taken for a variable."""
        if url in self._marks:
            return self._marks[url]
        origin = _ORIGIN.findall(url)[0]
        parts = re.split(r"([/?&#=])", url[len(origin) :])
        for index, part in enumerate(parts):
            in_query = "?" in parts[:index]
            value = unquote_plus(part) if in_query else unquote(part)
            is_value = part and value not in self._only_typed and (not in_query or parts[index - 1] == "=")
            parts[index] = (is_value and self._marks.get(value)) or literal(part)
        return literal(origin) + "".join(parts)

    def target(self, target: Target) -> Target:
        written = target.rewritten(literal)
        # A field's name is its label, which stays the same whatever is typed into it.
        is_field = target.role in family("textbox")
        name = written.name if is_field else self.shown(target.name)
        # A row is known by the variable, if it shows one: its other cells belong to the recorded value.
        cells = [cell for cell in map(self.shown, target.cells or target.row) if names_in(cell)]
        leading = [cell for cell in map(self.shown, target.row) if names_in(cell)]
        changes: dict[str, object] = {"section": self.shown(target.section)}
        if names_in(name):
            row = tuple(cell for cell in written.row if not cell.isdecimal())  # The other days of a calendar's week.
            changes |= OF_ONE_RECORD | {"name": name, "label": self.shown(target.label), "test_id": ""}
            changes |= {"row": () if target.href else row, "before": "", "after": "", "twins": 0}
        if cells:
            changes |= OF_ONE_RECORD | {"row": tuple(leading or cells[:1]), "field": "", "test_id": ""}
            changes |= {"before": "", "after": ""}
        if not target.name:
            changes |= {"css": self.typed(target.css), "path": target.path}
        made = written.model_copy(update=changes)
        # Only the columns of its key are kept. A text that stands in two is known by the first.
        shown = self.shown if cells else literal
        columns = {shown(text): column for column, text in reversed(target.columns) if shown(text) in made.row}
        return made.model_copy(update={"columns": tuple((column, text) for text, column in reversed(columns.items()))})
