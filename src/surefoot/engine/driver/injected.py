"""The scripts that run in pages. `npm run bundle` builds them from the modules in `page/`."""

import json
from functools import cache
from importlib.resources import files

from surefoot.engine.values import limits
from surefoot.policy import secret_names

WORLD = "surefoot"
"""The isolated world, and the global in it that holds the entry points."""
BINDING = "surefootReport"


def tracker(channel: str) -> str:
    """The script for the page's own world."""
    return _with_channel(_bundle("tracker.js"), channel)


def isolated(channel: str) -> str:
    """The script for the isolated world. It hears the tracker that was given the same `channel`."""
    return _with_channel(f"{_bundle('index.js')}globalThis.{WORLD} = entryPoints;", channel)


def logged_value() -> str:
    """A function for the page's own world, which gives the object that it is called on as text."""
    return f"function () {{{_bundle('logged_value.js')}return entryPoints.shown(this)}}"


@cache
def _bundle(name: str) -> str:
    return (files("surefoot.engine") / "page" / "bundle" / name).read_text(encoding="utf-8")


def _with_channel(script: str, channel: str) -> str:
    """An expression that runs `script` in a scope of its own, which has `CHANNEL`, `LIMITS` and `SECRET_NAMES`."""
    table = {
        name: each * 1000 if isinstance(each, float) else each for name, each in vars(limits).items() if name.isupper()
    }
    given = json.dumps([channel, table, {"typed": secret_names.TYPED, "card": secret_names.CARD}])[1:-1]
    return f'(function (CHANNEL, LIMITS, SECRET_NAMES) {{"use strict";\n{script}}})({given})'
