"""Read the `fields` argument: a JSON Schema that says where each value is, or a shorthand for one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from surefoot.errors import InputError

_TYPES = ("string", "number", "integer", "boolean", "object", "array")
_FORMATS = ("date", "date-time")
_WHERE = ("target", "css", "selector", "label", "column")
_KEYWORDS = {*_WHERE, "type", "format", "attribute", "decimal", "order", "description", "anyOf", "$ref", "enum"}
_LOOKS_LIKE_CSS = re.compile(r"^[.#\[][\w-]|^[a-z][a-z0-9]*(?:[.#\[][a-zA-Z_-]|:[a-z]+-)|^h[1-6]$| > ")
_ATTRIBUTE = re.compile(r"@([\w:-]+)$")
_DEPTH_LIMIT = 8
_EXAMPLE = '{"name": "css=h1", "price": {"type": "number", "target": "Price"}}'


@dataclass(frozen=True, slots=True)
class Field:
    """One node of the schema. The first five members are the plan that page/output/read_fields.js follows."""

    kind: Literal["value", "record", "list"]
    css: str = ""
    label: str = ""
    attribute: str = ""
    parts: tuple["Field", ...] = ()
    name: str = ""
    type: str = "string"
    """A JSON type, "date" or "date-time"."""
    decimal: str = ""
    order: str = ""
    required: bool = False
    nullable: bool = False

    def selectors(self) -> Iterator[str]:
        if self.css:
            yield self.css
        for part in self.parts:
            yield from part.selectors()


def parse_fields(fields: Any) -> tuple[Field, dict[str, Any]]:
    """The plan to follow, and the JSON Schema that its result must fit."""
    import jsonschema  # It takes a tenth of a second to import, and most reads have no fields.

    if isinstance(fields, str):
        try:
            fields = json.loads(fields)
        except ValueError as error:
            raise _bad(f"it is not JSON ({error})") from None
    if not fields or not isinstance(fields, dict | list):
        raise _bad("it names no field")
    schema = _expand(fields, 0)
    try:
        jsonschema.Draft202012Validator.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise _bad(f"at {error.json_path}, {error.message[:200]}") from None
    return _plan(schema, schema, "", 0), schema


def _expand(node: Any, depth: int) -> dict[str, Any]:
    """Write shorthand out as JSON Schema."""
    if depth > _DEPTH_LIMIT:
        raise _bad("it is nested too deeply")
    if isinstance(node, str):
        node = {"type": node} if node in _TYPES + _FORMATS else {"target": node}
    elif isinstance(node, list) and not depth and all(isinstance(name, str) for name in node):
        node = {"properties": {name: {} for name in node}}
    elif isinstance(node, list) and len(node) == 1:
        node = {"items": node[0]}
    elif not isinstance(node, dict):
        raise _bad(f"{json.dumps(node)[:60]} does not describe a field")
    elif not _is_schema(node, depth):
        node = {"properties": node}
    schema: dict[str, Any] = dict(node)
    if node.get("type") in _FORMATS:
        schema |= {"type": "string", "format": node["type"]}
    if isinstance(node.get("properties"), dict):
        schema.setdefault("type", "object")
        schema["properties"] = {name: _expand(each, depth + 1) for name, each in node["properties"].items()}
    elif "items" in node:
        schema.setdefault("type", "array")
        schema["items"] = _expand(node["items"], depth + 1)
    return schema


def _is_schema(node: dict[str, Any], depth: int) -> bool:
    """Tell a schema from a map of fields, which may well have one named "type", "label" or "items"."""
    kind = node.get("type")
    if isinstance(node.get("properties"), dict) or kind == "array" or "$ref" in node:
        return True
    if "items" in node and set(node) <= {"items", *_WHERE}:
        return bool(depth) or not isinstance(node["items"], list)
    return bool(depth) and (
        kind in _TYPES + _FORMATS or isinstance(kind, list) or set(node) <= _KEYWORDS or "anyOf" in node
    )


def _plan(node: dict[str, Any], root: dict[str, Any], name: str, depth: int) -> Field:
    if depth > _DEPTH_LIMIT:
        raise _bad("it is nested too deeply")
    node, nullable = _resolve(node, root, name)
    css, label = _where(node, name)
    field = Field("value", css, label or name, name=name, nullable=nullable)
    if node["type"] == "object":
        if not node.get("properties"):
            raise _bad(f"{name or 'the object'} has no properties")
        parts = [
            replace(_plan(each, root, key, depth + 1), required=key in node.get("required", ()))
            for key, each in node["properties"].items()
        ]
        return replace(field, kind="record", parts=tuple(parts))
    if node["type"] == "array":
        item = _plan(node.get("items", {}), root, label or name, depth + 1)
        if item.kind == "list":
            raise _bad(f'{name or "the list"} is a list of lists; use format "tables" for that')
        item = replace(
            item, css=" ".join(filter(None, (css, item.css))), attribute=item.attribute or node.get("attribute", "")
        )
        return replace(field, kind="list", css="", parts=(item,))
    for key, choices in (("decimal", (".", ",")), ("order", ("dmy", "mdy"))):
        if node.get(key, choices[0]) not in choices:
            raise _bad(f'"{key}" of {name} must be "{choices[0]}" or "{choices[1]}"')
    attribute = ""
    if suffix := _ATTRIBUTE.search(css):
        css, attribute = css[: suffix.start()].rstrip(), suffix[1]
    return replace(
        field,
        css=css,
        attribute=str(node.get("attribute", attribute)),
        type=node["format"] if node.get("format") in _FORMATS else node["type"],
        decimal=node.get("decimal", ""),
        order=node.get("order", ""),
    )


def _resolve(node: dict[str, Any], root: dict[str, Any], name: str) -> tuple[dict[str, Any], bool]:
    """A node with one type, and whether it may be null. This follows what pydantic writes for a model."""
    options = [each for each in node.get("anyOf", ()) if each != {"type": "null"}]
    nullable = len(options) < len(node.get("anyOf", ()))
    if len(options) == 1 and isinstance(options[0], dict):
        node = options[0] | node
    if "$ref" in node:
        definition = root.get("$defs", {}).get(node["$ref"].removeprefix("#/$defs/"))
        if not isinstance(definition, dict):
            raise _bad(f'"$ref" of {name or "the schema"} must point into "#/$defs/"')
        node = definition | node
    listed = node.get("type", "string")
    types = [each for each in ([listed] if isinstance(listed, str) else listed) if each != "null"]
    if len(types) != 1 or len(options) > 1:
        raise _bad(f"{name} must have one type, apart from null")
    return node | {"type": types[0]}, nullable or "null" in listed


def _where(node: dict[str, Any], name: str) -> tuple[str, str]:
    """A CSS selector or a label."""
    for key in _WHERE:
        if where := node.get(key, node.get(f"x-{key}")):
            if not isinstance(where, str):
                raise _bad(f'"{key}" of {name} must be a string')
            guessed = key == "target" and (_LOOKS_LIKE_CSS.search(where) or "properties" in node)
            if key in ("css", "selector") or where.startswith("css=") or guessed:
                return where.removeprefix("css="), ""
            return "", re.sub("^(?:label|column)=", "", where)
    return "", ""


def _bad(reason: str) -> InputError:
    return InputError("bad_fields", f"Cannot use fields: {reason}. Give a JSON Schema, or for example {_EXAMPLE}.")
