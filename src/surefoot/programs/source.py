"""A program's code before it runs: what is wrong with it, and the small changes that let it mean what it says."""

import ast
import difflib
import re
import textwrap
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import suppress

from surefoot.programs.functions import SIGNATURES, STEPS, usage
from surefoot.programs.results import Problem

OURS = "_surefoot_"
"""Calls to our functions get this prefix, so that a program may go on to write `rows = rows()` or `url = …`."""
PRELUDE = f"""
import collections, csv, datetime, itertools, json, math, re, time
from collections import Counter, defaultdict
from decimal import Decimal
def {OURS}next(items, *default):
    return next(iter(items), *default)
""" + "".join(f"def {name}(*args, **kwargs):\n    return {OURS}{name}(*args, **kwargs)\n" for name in SIGNATURES)
"""A forgotten import costs no call. Monty makes a generator expression a list, which `next` does not take.
Our functions are defined there too, so that they can be passed around as values.
"""

_INSTEAD = {
    "page": "There is no page object: call the functions themselves.",
    "browser": "There is no browser object: call the functions themselves.",
    "goto": "Use open(url).",
    "navigate": "Use open(url).",
    "observe": "Use look().",
    "find": "Use look(find=…), or controls(name=…).",
    "text": "Use read().",
    "title": "Use look().",
    "sleep": "Steps wait for their own outcome. For more, use wait(text).",
    "reload": "Use open(url()).",
    "evaluate": "Programs cannot run scripts in the page. Use rows(), controls() or read().",
    "exit": "Use break, or put the rest under an if.",
    "input": "Put the value in the code.",
}
_MODULES = "re, json, csv, math, datetime, decimal, collections and itertools"
_NESTED_QUOTES = re.compile(r"""(?<=[\[(])"([^"'\\{}\n]*)"(?=[\])])""")

Runs = Callable[[str], Awaitable[bool]]
"""Whether the sandbox takes one line of code without an error."""


class Source:
    def __init__(self, code: str) -> None:
        fenced = re.fullmatch(r"\s*```\w*\n(.*?)```\s*", code, re.DOTALL)
        self.text = textwrap.dedent((fenced[1] if fenced else code).removeprefix("\ufeff").replace("\r\n", "\n"))
        self._nodes = list(_nodes_of(self.text))
        self.functions = {name for node in self._nodes for name in _functions_bound_by(node)}
        """The names to which it gives functions of its own."""

    def line(self, number: int | None) -> str:
        return self.text.split("\n")[number - 1].strip() if number and number <= self.text.count("\n") + 1 else ""

    def runnable(self, own_functions: set[str]) -> str:
        """The code as the sandbox gets it, line for line."""
        lines = [line.encode(errors="replace") for line in self.text.split("\n")]
        names = [call.func for call in self._calls() if isinstance(call.func, ast.Name) and _is_renamed(call)]
        for name in sorted(names, key=lambda name: -name.col_offset):
            line, at = lines[name.lineno - 1], name.col_offset
            if name.id not in own_functions and line.startswith(name.id.encode(), at):
                lines[name.lineno - 1] = line[:at] + OURS.encode() + line[at:]
        return b"\n".join(lines).decode()

    async def fault(self, own_functions: set[str], runs: Runs) -> Problem | None:
        """The first thing that would stop the program, or make it do more than it says."""
        faults = [*self._misuses(own_functions), *[each async for each in self._unknowns(runs)]]
        if not faults:
            return None
        node, message = min(faults, key=lambda fault: fault[0].lineno)
        return Problem("invalid", "bad_program", message, node.lineno, self.line(node.lineno))

    def _calls(self) -> list[ast.Call]:
        return [node for node in self._nodes if isinstance(node, ast.Call)]

    def _misuses(self, own: set[str]) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
        def ours_in(node: ast.AST, names: Collection[str]) -> str | None:
            return next((name for each in ast.walk(node) if (name := _called(each)) in names and name not in own), None)

        for node in self._nodes:
            if isinstance(node, ast.Await | ast.AsyncFunctionDef):
                yield node, "Programs are not async. Take out async and await."
            elif isinstance(node, ast.Yield | ast.YieldFrom):
                yield node, "There is no yield here. Return a list."
            elif isinstance(node, ast.Delete):
                yield node, "There is no del here. Use pop()."
            elif isinstance(node, ast.ClassDef) and {ast.unparse(base) for base in node.bases} - own - {"object"}:
                yield node, "A class can only build on the program's own classes. To raise, use ValueError."
            elif isinstance(node, ast.GeneratorExp) and (name := ours_in(node, STEPS)):
                yield node, f"Here a generator runs to its end at once, and so would every {name}(). Write a for loop."
            elif isinstance(node, ast.Call):
                called = _called(node) or getattr(node.func, "attr", "")
                given = [*node.args, *(keyword.value for keyword in node.keywords)]
                inner = [ours_in(each, SIGNATURES) for each in given if isinstance(each, ast.Lambda)]
                if called in ("sorted", "sort", "min", "max", "map", "filter") and any(inner):
                    yield node, f"{next(filter(None, inner))}() cannot be called from inside {called}(). Write a loop."
                elif (name := _called(node)) in SIGNATURES and name not in own and (slip := _slip_in(node, name)):
                    yield node, f"{name}(): {slip}. It is {usage(name)}."

    async def _unknowns(self, runs: Runs) -> AsyncIterator[tuple[ast.stmt | ast.expr, str]]:
        """The sandbox is asked, since it knows what Monty has, and what earlier programs left."""
        modules: dict[str, str] = {}
        for node in self._nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                if not await runs(ast.unparse(node)):
                    yield node, f"That cannot be imported here. These can: {_MODULES}."
                elif isinstance(node, ast.Import):
                    modules |= {alias.asname or alias.name: alias.name for alias in node.names}
        bound = {name for node in self._nodes for name in _names_bound_by(node)}
        called = {call.func for call in self._calls()}
        asked: set[str] = set()
        for node in self._nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
                if (name := ast.unparse(node)) not in asked and not await runs(name):
                    yield node, f"There is no {name} here."
                asked.add(name)
            elif isinstance(node, ast.Name) and node.id not in bound | asked:
                if node.id in SIGNATURES and node in called:
                    continue
                asked.add(node.id)
                if not await runs(node.id):
                    yield node, unknown_name(node.id)


def unknown_name(name: str) -> str:
    close = difflib.get_close_matches(name, SIGNATURES, n=1, cutoff=0.7)
    offer = f"Did you mean {usage(close[0])}?" if close else f"The functions are: {', '.join(SIGNATURES)}."
    return f"There is no {name[:40]}. {_INSTEAD.get(name, offer)}"


def _nodes_of(code: str) -> Iterator[ast.AST]:
    """Monty takes newer Python than this process may. What we cannot parse is left for it to judge."""
    for text in (code, _NESTED_QUOTES.sub(r"'\1'", code)):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
            return ast.walk(ast.parse(text))
    return iter(())


def _called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _is_renamed(call: ast.Call) -> bool:
    on_generator = any(isinstance(each, ast.GeneratorExp) for each in call.args[:1])
    return _called(call) in SIGNATURES or (_called(call) == "next" and on_generator)


def _slip_in(call: ast.Call, name: str) -> str | None:
    if any(isinstance(each, ast.Starred) for each in call.args) or any(each.arg is None for each in call.keywords):
        return None
    try:
        SIGNATURES[name].bind(*call.args, **{str(keyword.arg): None for keyword in call.keywords})
    except TypeError as error:
        return str(error)
    return None


def _functions_bound_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        return [target.id for target in node.targets if isinstance(target, ast.Name)]
    return [alias.asname or alias.name for alias in node.names] if isinstance(node, ast.ImportFrom) else []


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.MatchMapping(rest=str(name)):
            return [name]
    return [node.name] if isinstance(getattr(node, "name", None), str) else []  # type: ignore[attr-defined]
