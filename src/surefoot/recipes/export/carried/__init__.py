"""The functions that a test may carry at its end. The files here are read as text, and a test gets what it uses.

In each file, a definition starts at the margin after an empty line, and all that it needs is named in its source.
A module that it imports from the engine's page scripts counts as a part of it.
"""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

_NAME = re.compile(
    r"^(?:export )?(?:(?:def|function|async function|const|let|type) (\w+)|(\w+)(?:: .*)? = )", re.MULTILINE
)
_IMPORT = re.compile(r'^import .* from "[./]+(engine/.+)";$', re.MULTILINE)
_PROSE = re.compile(r'""".*?"""|/\*\*.*?\*/|(?:^|\s)(?:#|//) [^\n]*', re.DOTALL)


def definitions(file: str, wanted: Iterable[str]) -> list[str]:
    """The source of each of `wanted` that `file` defines, and of all that those need, in the file's order."""
    known = _defined_in(file)
    needed, waiting = set(), known.keys() & set(wanted)
    while waiting:
        needed.add(name := waiting.pop())
        words = re.findall(r"""(?<![\w"'`])(?<!\w\.)(?<!\)\.)\w+""", _PROSE.sub("", known[name]))
        waiting |= (known.keys() & set(words)) - needed
    return [source for name, source in known.items() if name in needed]


def page_script(helpers: Iterable[str]) -> str:
    """The script that gives each page what `helpers` call there. It holds no backquote and no three quotes."""
    called = sorted(set(re.findall(r"""\b(?:ask|ask_for|askFor)\([\w.]+, ["'](\w+)["']""", "\n".join(helpers))))
    parts = definitions("in_page.js", ["watchWork", *called])
    return "\n".join(
        ["", "(() => {", *parts, "watchWork();", f"window.recipeTools = {{ {', '.join(called)} }};", "})();\n"]
    )


@cache
def _defined_in(file: str) -> dict[str, str]:
    source = files(__name__).joinpath(file).read_text(encoding="utf-8")
    source = _IMPORT.sub(lambda found: files("surefoot").joinpath(found[1]).read_text(encoding="utf-8"), source)
    return {
        found[1] or found[2]: re.sub(r"^export ", "", block.strip(), flags=re.MULTILINE)
        for block in re.split(r"\n\n+(?=\S)", source)
        if (found := _NAME.search(block))
    }
