"""The two tools that belong to the run itself, and what it takes for them to be believed."""

import json
from contextlib import suppress
from typing import Any, Literal

from pydantic import Field

from surefoot.agent.checkpoint import State
from surefoot.agent.results import Ending, Evidence, Partial
from surefoot.assist import quotes, schemas
from surefoot.assist.extract import values_in
from surefoot.engine.browser.calls import page_text
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.arguments import Arguments
from surefoot.errors import InputError
from surefoot.models import Tool
from surefoot.models.structured import schema_problems
from surefoot.tools.schemas import input_schema

_MOST_PARTIALS = 200


class Finish(Arguments):
    status: Literal["succeeded", "failed", "needs_input"]
    message: str = Field(max_length=10_000, description="What was done or found, or what is needed from the operator")
    evidence: tuple[str, ...] = Field((), description="succeeded: the ids of the checks that prove it, such as c2")
    output: Any = None


class Publish(Arguments):
    data: dict[str, Any] | list[Any] = Field(description="Values copied from the current page")


def tools(output_schema: dict[str, Any] | None) -> list[Tool]:
    finish = input_schema(Finish, frozenset({"output"}))
    if output_schema is not None:
        shape, definitions = schemas.embeddable(output_schema)
        finish["properties"]["output"] = shape
        finish |= {"$defs": definitions} if definitions else {}
    return [
        Tool("publish", "Keep a partial result, which is reported even if the task fails.", input_schema(Publish)),
        Tool("finish", "End the task.", finish),
    ]


async def publish(state: State, tab: Tab | None, arguments: dict[str, Any]) -> str:
    data = Publish.parse(arguments).data
    if tab is None or not any(values_in(data)) or len(state.partial) >= _MOST_PARTIALS:
        raise InputError("unverified", f"Publish values from an open page, at most {_MOST_PARTIALS} times.")
    _require_stated(data, await page_text(tab))
    if (partial := Partial(data, tab.url)) not in state.partial:
        state.partial.append(partial)
    return "Published."


async def finish(state: State, tab: Tab | None, schema: dict[str, Any] | None, arguments: dict[str, Any]) -> Ending:
    """The end that the planner asks for. Raises InputError, in words for the planner, if it has not earned it."""
    given, ledger = Finish.parse(arguments), state.ledger
    if given.status != "succeeded":
        return Ending(given.status, "gave_up" if given.status == "failed" else "asked", given.message)
    if ledger.rejected:
        raise InputError(
            "unproven", f"The site rejected {ledger.rejected}, whatever the page says. Mend that, or fail."
        )
    if not given.evidence or not set(given.evidence) <= ledger.passed.keys():
        good = ", ".join(name for name, each in ledger.passed.items() if each.new)
        advice = f"Good now: {good}." if good else "There is none: use browser_verify for what shows the outcome."
        raise InputError("unproven", f"Success must cite a check that passed after the last write. {advice}")
    output = None if schema is None else _output(given.output, schema)
    evidence: tuple[Evidence, ...] = tuple(ledger.passed[name] for name in dict.fromkeys(given.evidence))
    if not any(each.new for each in evidence):
        # Where the operator asked for data and the site was sent nothing, there is no change to prove, only the data.
        if schema is None or ledger.sent_requests or tab is None or not any(values_in(output)):
            raise InputError("unproven", "Those checks prove no change. Cite one that did not hold before.")
        published = (str(value) for each in state.partial for _, value in values_in(each.data))
        _require_stated(output, " | ".join([await page_text(tab), *published]))
    return Ending("succeeded", "verified", given.message, output=output, evidence=evidence)


def _output(given: Any, schema: dict[str, Any]) -> Any:
    problems = schema_problems(given, schema)
    if problems and isinstance(given, str):
        with suppress(ValueError):  # It is not JSON in a string, so its problems stand.
            return _output(json.loads(given), schema)
    if problems:
        raise InputError("bad_output", f"output does not fit its schema: {'; '.join(problems[:5])[:600]}")
    return given


def _require_stated(data: Any, text: str) -> None:
    text = quotes.normalise(text)
    for path, value in values_in(data):
        if isinstance(value, bool) or not quotes.states(text, value):
            where = f" ({path})" if path else ""
            raise InputError("unverified", f"The page does not state {value!r:.80}{where}. Give only what it does.")
