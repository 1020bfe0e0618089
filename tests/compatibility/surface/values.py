"""Parameters, defaults and choices, in words that name nothing internal."""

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


def parameters(signature):
    for place, each in enumerate(signature.parameters.values(), 1):
        if each.kind is each.VAR_POSITIONAL:
            yield f"takes any number of arguments from place {place}"
        elif each.kind is each.VAR_KEYWORD:
            yield "takes further keywords"
        else:
            name = f"argument {place}" if each.kind is each.POSITIONAL_ONLY else each.name
            if each.kind is not each.KEYWORD_ONLY:
                yield f"takes {name} in place {place}"
            if each.kind is not each.POSITIONAL_ONLY:
                yield f"takes {name} by name"
            if each.default is each.empty:
                yield f"requires {name}"
            elif default := default_text(each.default):
                yield f"{name} defaults to {default}"
