"""Input schemas that every client takes: flat, with no references, unions or bounds, and few tokens."""

from typing import Any

from surefoot.cdp.connection import Json
from surefoot.engine.values.arguments import Arguments

_KEPT = ("type", "enum", "description", "required")


def input_schema(arguments: type[Arguments], hidden: frozenset[str] = frozenset()) -> Json:
    """`hidden` names the properties and choices that these settings give no use to."""
    full = arguments.model_json_schema()

    def plain(schema: Json, *, top: bool = False) -> Json:
        own = {"description": schema["description"]} if "description" in schema and not top else {}
        if "anyOf" in schema:
            return plain(schema["anyOf"][0]) | own
        if "$ref" in schema:
            return plain(full["$defs"][schema["$ref"].rpartition("/")[2]], top=True) | own
        result: dict[str, Any] = {key: schema[key] for key in _KEPT if key in schema and key != "description"} | own
        if "enum" in result:
            result["enum"] = [choice for choice in result["enum"] if choice not in hidden]
        if result.get("type") == "array":
            result["items"] = plain(schema["items"])
        elif "properties" in schema:
            result["properties"] = {
                name: plain(each) for name, each in schema["properties"].items() if name not in hidden
            }
        elif result.get("type", "object") == "object":
            # Some clients drop an object whose properties are not listed. An object is taken all the same.
            result |= {"type": "string", "description": f"JSON. {own.get('description', '')}".strip()}
        return result

    return plain(full, top=True)
