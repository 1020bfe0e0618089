"""A caller's JSON schema: checked, and made ready to stand inside a schema of ours."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from surefoot.errors import InputError

# Under these keywords, the keys are names that the caller chose. Under the next ones, everything is data.
_NAMED = ("properties", "patternProperties", "dependentSchemas")
_DATA = ("const", "enum", "default", "examples")
_IN_PLACE = ("allOf", "anyOf", "oneOf", "not", "if", "then", "else")
_ROOT_ONLY = ("$schema", "$id", "$defs", "definitions")


def embeddable(schema: object) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give a copy of the schema, and the `$defs` that it needs at the root of whatever holds it.

    Raises InputError for a schema that is invalid, or that refers to anything outside itself.
    """
    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise InputError("bad_schema", 'The schema must be a JSON Schema object, such as {"type": "number"}.')
    try:
        validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        raise InputError("bad_schema", f"The schema is invalid at {error.json_path}: {error.message[:200]}") from error

    resolver = Registry[Any]().resolver_with_root(DRAFT202012.create_resource(schema))
    names: dict[str, str] = {}
    definitions: dict[str, Any] = {}

    def hoist(reference: str) -> str:
        if reference not in names:
            advice = 'Put its target under "$defs", and refer to it as "#/$defs/NAME".'
            if not reference.startswith("#"):
                raise InputError("bad_schema", f"The schema's reference {reference!r} is not fetched. {advice}")
            try:
                target = resolver.lookup(reference).contents
            except (Unresolvable, ValueError, TypeError) as error:
                raise InputError("bad_schema", f"The schema's reference {reference!r} is broken. {advice}") from error
            names[reference] = name = f"Part{len(names) + 1}"
            definitions[name] = copy(target)
        return f"#/$defs/{names[reference]}"

    def copy(node: Any) -> Any:
        if isinstance(node, list):
            return [copy(item) for item in node]
        if not isinstance(node, dict):
            return node
        copied: dict[str, Any] = {}
        for keyword, value in node.items():
            if keyword in ("$ref", "$dynamicRef") and isinstance(value, str):
                copied["$ref"] = hoist(value)
            elif keyword in _NAMED and isinstance(value, dict):
                copied[keyword] = {name: copy(part) for name, part in value.items()}
            elif keyword not in _ROOT_ONLY:
                copied[keyword] = value if keyword in _DATA else copy(value)
        return copied

    copied = copy(schema)
    for name, definition in definitions.items():
        _refuse_loop(definition, definitions, (name,))
    return copied, definitions


def _refuse_loop(node: Any, definitions: dict[str, Any], trail: tuple[str, ...]) -> None:
    """A schema may recur through a field or an item. One that recurs in place would be checked without end."""
    if not isinstance(node, dict):
        return
    if "$ref" in node:
        name = node["$ref"].rpartition("/")[2]
        if name in trail:
            raise InputError("bad_schema", "A reference in the schema leads only back to itself. Remove it.")
        _refuse_loop(definitions[name], definitions, (*trail, name))
    for keyword in _IN_PLACE:
        parts = node.get(keyword)
        for part in parts if isinstance(parts, list) else [parts]:
            _refuse_loop(part, definitions, trail)


def labels(schema: dict[str, Any]) -> list[Any]:
    """The values that the schema itself offers, through `enum` and `const`."""
    offered = [node["enum"] for node in _nodes(schema) if isinstance(node.get("enum"), list)]
    return [value for values in offered for value in values] + [n["const"] for n in _nodes(schema) if "const" in n]


def vocabulary(schema: dict[str, Any]) -> str:
    """The words in which the schema says what it wants: its fields' names, titles and descriptions."""
    words: list[str] = []
    for node in _nodes(schema):
        words += node["properties"] if isinstance(node.get("properties"), dict) else []
        words += [node[keyword] for keyword in ("title", "description") if isinstance(node.get(keyword), str)]
    return " ".join(words).replace("_", " ")


def _nodes(node: Any) -> Iterator[dict[str, Any]]:
    if isinstance(node, dict):
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from _nodes(child)
