"""JSON from a text model: parsed, checked, and sent back once for repair."""

import json
import math
import re
from collections.abc import Callable
from typing import Any

from surefoot.models.errors import fault
from surefoot.models.text import Message, TextModel, User
from surefoot.models.usage import Usage

_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL)
_ATTEMPTS = 2
_MAX_PROBLEMS = 8
_MAX_PROBLEM_LENGTH = 200


async def ask_json(
    model: TextModel,
    system: str,
    prompt: str,
    schema: dict[str, Any],
    check: Callable[[Any], list[str]] | None = None,
) -> tuple[Any, Usage]:
    """Get a value that is valid against `schema`, and what it cost. Raises ModelError `model_bad_output` otherwise.

    `check` lists what is wrong with a value, in words for the model. It replaces the check against the schema.
    """
    messages: list[Message] = [User(prompt)]
    usage = Usage()
    for _ in range(_ATTEMPTS):
        reply = await model.reply(system, messages, schema=schema)
        usage += reply.usage
        try:
            value = _parse(reply.text)
        except ValueError:
            problems = ["the reply is not JSON"]
        else:
            problems = check(value) if check else schema_problems(value, schema)
            if not problems:
                return value, usage
        problems = [problem[:_MAX_PROBLEM_LENGTH] for problem in problems[:_MAX_PROBLEMS]]
        listed = "".join(f"- {problem}\n" for problem in problems)
        messages += [reply, User(f"That answer was rejected:\n{listed}Send the whole JSON object again, corrected.")]
    raise fault("model_bad_output", model.name, problems[0], problems=problems, usage=usage)


def schema_problems(value: Any, schema: dict[str, Any]) -> list[str]:
    """Say where a value breaks a schema. The empty registry keeps a `$ref` from fetching anything."""
    from jsonschema import Draft202012Validator
    from jsonschema.validators import validator_for
    from referencing import Registry

    validator = validator_for(schema, default=Draft202012Validator)(schema, registry=Registry())
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]


def _parse(text: str) -> Any:
    fenced = None if text.lstrip().startswith("{") else _FENCE.search(text)
    return json.loads(fenced[1] if fenced else text, parse_float=_finite, parse_constant=_finite)


def _finite(literal: str) -> float:
    # Python reads NaN and 1e999, and NaN passes every range check.
    if not math.isfinite(number := float(literal)):
        raise ValueError(f"{literal} is not a JSON number")
    return number
