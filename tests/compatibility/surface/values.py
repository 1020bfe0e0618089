"""Defaults and choices, in words that name nothing internal."""

import json
from typing import Literal, get_args, get_origin


def default_text(value):
    """None for a default that is an object, whose text would change whenever its class gained a field."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    plain = value is None or isinstance(value, str | int | float | tuple | list | dict)
    return json.dumps(value) if plain else None


def choices_in(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for each in get_args(annotation) for choice in choices_in(each)]
