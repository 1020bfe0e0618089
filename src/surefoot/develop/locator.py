"""A Playwright locator for one element, which the page has shown to match no other."""

import json
from typing import Any

from pydantic.alias_generators import to_camel

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.develop.locating import calls_to


async def locator_of(tab: Tab, target: str, *, python: bool) -> str:
    def call(method: str, argument: str, options: dict[str, Any]) -> str:
        if python:
            rest = [
                f"{name}={value if isinstance(value, bool) else _literal(value)}" for name, value in options.items()
            ]
            return f"{method}({', '.join([_literal(argument), *rest])})"
        pairs = ", ".join(f"{to_camel(name)}: {_literal(value)}" for name, value in options.items())
        return f"{to_camel(method)}({_literal(argument)}{f', {{ {pairs} }}' * bool(pairs)})"

    return ".".join(["page", *(call(*each) for each in await calls_to(tab, target))])


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
