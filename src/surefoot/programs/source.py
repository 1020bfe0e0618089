"""A program's code before it runs: what is wrong with it, and the small changes that let it mean what it says."""

import ast
import difflib
import re
import textwrap
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator

from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.programs.callbacks import Uses, impossible_calls, uses_of
from surefoot.programs.functions import SIGNATURES, usage
from surefoot.programs.once import Block, blocks_in
from surefoot.programs.parsing import called, parse
from surefoot.programs.passwords import without_passwords
from surefoot.programs.prelude import INSIDE
from surefoot.programs.results import Problem
from surefoot.programs.rewriting import RE_NAMES, Rewriting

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
_SIMPLER = "Work out the values of this f-string on lines of their own, and put only names in it."

Runs = Callable[[str], Awaitable[bool]]
"""Whether the sandbox takes one line of code without an error."""


class Source:
    def __init__(self, code: str) -> None:
        fenced = re.fullmatch(r"\s*```\w*\n(.*?)```\s*", code, re.DOTALL)
        self.text = textwrap.dedent((fenced[1] if fenced else code).removeprefix("\ufeff").replace("\r\n", "\n"))
        self._tree = parse(self.text)
        self._nodes = list(ast.walk(self._tree)) if isinstance(self._tree, ast.Module) else []
        self.functions = self.functions_after({})
        self._blocks = blocks_in(self.text, self._nodes)

    def functions_after(self, earlier: Uses) -> Uses:
        """The names that hold code of the programs' own, once this one has run."""
        return {**earlier, **uses_of(self._nodes, earlier)}

    def line(self, number: int | None) -> str:
        return self.text.split("\n")[number - 1].strip() if number and number <= self.text.count("\n") + 1 else ""

    def block_at(self, line: int | None) -> Block | None:
        return self._blocks.get(line or 0)

    def quoted_line(self, number: int | None, typed: TypedSecrets) -> str:
        """As a reply may show it."""
        return (
            without_passwords(self.text, typed).split("\n")[number - 1].strip() if number and self.line(number) else ""
        )

    def runnable(self, own_functions: Uses) -> str:
        """The code as the sandbox gets it, line for line."""
        return Rewriting(self.text, self._nodes, own_functions).text()

    async def fault(self, own_functions: Uses, runs: Runs) -> Problem | None:
        """The first thing that would stop the program, or make it do more than it says."""
        # Monty would run the syntax of a newer Python with nothing checked. What it cannot parse, it reports itself.
        if isinstance(self._tree, Exception) and await runs(f"if False:\n{textwrap.indent(self.text, ' ')}"):
            number = getattr(self._tree, "lineno", None)
            advice = _SIMPLER if re.search(r"""\bf["']""", self.line(number)) else "Write it more simply."
            return Problem(
                "invalid", "bad_program", f"This cannot be checked here. {advice}", number, self.line(number)
            )
        named = {node.id for node in self._nodes if isinstance(node, ast.Name)} & SIGNATURES.keys()
        faults = [*self._misuses(own_functions), *[each async for each in self._unknowns(runs)]]
        if any(impossible_calls(self._nodes, own_functions, set())):
            left = {name for name in named if await runs(f"assert {INSIDE}type({name}).__name__ != 'function'")}
            faults += impossible_calls(self._nodes, own_functions, left)
        if not faults:
            return None
        node, message = min(faults, key=lambda fault: fault[0].lineno)
        return Problem("invalid", "bad_program", message, node.lineno, self.line(node.lineno))

    def _calls(self) -> list[ast.Call]:
        return [node for node in self._nodes if isinstance(node, ast.Call)]

    def _misuses(self, own: Uses) -> Iterator[tuple[ast.stmt | ast.expr, str]]:
        rewriting = Rewriting(self.text, self._nodes, own)
        yield from ((node, _SIMPLER) for node in rewriting.misplaced)
        for generator in rewriting.lazy:
            if name := self._assigned_for_later(generator):
                yield generator, f"Here a generator keeps {name} := … to itself. Write a for loop."
        for node in self._nodes:
            if isinstance(node, ast.Await | ast.AsyncFunctionDef):
                yield node, "Programs are not async. Take out async and await."
            elif isinstance(node, ast.Yield | ast.YieldFrom):
                yield node, "There is no yield here. Return a list."
            elif isinstance(node, ast.Delete):
                yield node, "There is no del here. Use pop()."
            elif isinstance(node, ast.ClassDef) and {ast.unparse(base) for base in node.bases} - {*own, "object"}:
                yield node, "A class can only build on the program's own classes. To raise, use ValueError."
        for call in self._calls():
            if (name := called(call)) in SIGNATURES and name not in own and (slip := _slip_in(call, name)):
                yield call, f"{name}(): {slip}. It is {usage(name)}."

    def _assigned_for_later(self, generator: ast.GeneratorExp) -> str | None:
        """A name that it assigns with :=, and that is wanted after the item for which it was assigned."""
        inside = set(ast.walk(generator))
        outside = {node.id for node in self._nodes if isinstance(node, ast.Name) and node not in inside}
        assigned = [node.target.id for node in inside if isinstance(node, ast.NamedExpr)]
        return min((name for name in assigned if name in outside or len(generator.generators) > 1), default=None)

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
        callees = {call.func for call in self._calls()}
        asked: set[str] = set()
        for node in self._nodes:
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules:
                ours = modules[ast.unparse(node.value)] == "re" and node.attr in RE_NAMES
                if (name := ast.unparse(node)) not in asked and not ours and not await runs(name):
                    yield node, f"There is no {name} here."
                asked.add(name)
            elif isinstance(node, ast.Name) and node.id not in bound | asked:
                if node.id in SIGNATURES and node in callees:
                    continue
                asked.add(node.id)
                if not await runs(node.id):
                    yield node, unknown_name(node.id)


def unknown_name(name: str) -> str:
    close = difflib.get_close_matches(name, SIGNATURES, n=1, cutoff=0.7)
    offer = f"Did you mean {usage(close[0])}?" if close else f"The functions are: {', '.join(SIGNATURES)}."
    return f"There is no {name[:40]}. {_INSTEAD.get(name, offer)}"


def _slip_in(call: ast.Call, name: str) -> str | None:
    if any(isinstance(each, ast.Starred) for each in call.args) or any(each.arg is None for each in call.keywords):
        return None
    try:
        SIGNATURES[name].bind(*call.args, **{str(keyword.arg): None for keyword in call.keywords})
    except TypeError as error:
        return str(error)
    return None


def _names_bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.alias():
            return [node.asname or node.name.partition(".")[0]]
        case ast.MatchMapping(rest=str(name)):
            return [name]
    return [node.name] if isinstance(getattr(node, "name", None), str) else []  # type: ignore[attr-defined]
