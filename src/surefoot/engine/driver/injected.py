"""The scripts that run in pages, assembled from the files in `page/`."""

import json
import re
from functools import cache
from importlib.resources import files

WORLD = "surefoot"
"""The isolated world, and the global in it that holds the entry points."""
BINDING = "surefootReport"

_FIRST = ("members.js", "dom.js", "probes.js", "roles.js", "registry.js")
"""The other files use these while they load."""
_COMMENT = re.compile(r"^\s*(//.*|/\*\*(?:(?!\*/)[\s\S])*\*/)\n", re.MULTILINE)


@cache
def _sources() -> dict[str, str]:
    scripts = [path for path in files("surefoot.engine").joinpath("page").iterdir() if path.name.endswith(".js")]
    return {path.name: _COMMENT.sub("", path.read_text(encoding="utf-8")) for path in scripts}


def tracker(channel: str) -> str:
    """The script for the page's own world."""
    return f'(() => {{"use strict";\n{_sources()["tracker.js"]}\ntrack({json.dumps(channel)});}})()'


def isolated(channel: str) -> str:
    """The script for the isolated world. It hears the tracker that was given the same `channel`."""
    body = _one_scope().replace("__CHANNEL__", channel)
    return f'(() => {{"use strict";\n{body}\nglobalThis.{WORLD} = api;}})()'


@cache
def _one_scope() -> str:
    sources = _sources()
    names = [*_FIRST, *sorted(sources.keys() - {*_FIRST, "tracker.js"})]
    return _with_second_names("\n".join(sources[name] for name in names))


def _with_second_names(script: str) -> str:
    """Turn `.children` into `.children$`, which no field of a form hides. See `members.js`."""
    members = _sources()["members.js"].split("`")[1].split()
    return re.sub(rf"\.(?<!\.\.\.)({'|'.join(members)})\b", r".\1$", script)
