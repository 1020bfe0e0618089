"""The few places left where Monty cannot stop for one of our functions, and whether a program would call one there."""

import ast
from collections.abc import Collection, Iterator, Mapping

from surefoot.programs.functions import SIGNATURES
from surefoot.programs.parsing import called

Uses = Mapping[str, frozenset[str]]
"""For each name that holds code yet to run, the names which that code uses."""

_LAZY = ("map", "filter", "zip", "enumerate", "iter", "partial")
_CALLING_BACK = {
    *("defaultdict", "nlargest", "nsmallest", "accumulate", "batched", "chain", "combinations", "compress", "cycle"),
    *("dropwhile", "filterfalse", "from_iterable", "groupby", "islice", "pairwise", "permutations", "product"),
    *("starmap", "takewhile", "tee", "zip_longest", "reader", "DictReader"),
}


def uses_of(nodes: list[ast.AST], earlier: Collection[str]) -> dict[str, frozenset[str]]:
    """For the program's functions, classes and imports, and for the variables that it gives a function or generator."""
    found: dict[str, frozenset[str]] = {}
    variables = _variables(nodes)
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = found.get(node.name, frozenset()) | _names_in(node, variables)
        elif isinstance(node, ast.ImportFrom):
            found |= {alias.asname or alias.name: frozenset() for alias in node.names}
    for node in sorted((node for node in nodes if isinstance(node, ast.Assign)), key=lambda node: node.lineno):
        names = frozenset(name for code in _deferred(node.value) for name in _names_in(code, variables))
        is_function = isinstance(node.value, ast.Lambda)
        is_code = is_function or names & {*found, *earlier, *SIGNATURES}
        for target in node.targets:
            if isinstance(target, ast.Name) and is_code and (is_function or target.id not in SIGNATURES):
                found[target.id] = found.get(target.id, frozenset()) | names
    return found


def impossible_calls(nodes: list[ast.AST], uses: Uses, left: set[str]) -> Iterator[tuple[ast.expr, str]]:
    """`left` has the names of our functions that earlier programs made variables of."""
    variables = _variables(nodes) | left
    for node in nodes:
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.In | ast.NotIn):
            place, given, advice = '"in"', node.comparators[:1], "Use any(), or a list"
        elif isinstance(node, ast.Call) and _calls_back(node, uses):
            place, advice = f"{called(node) or getattr(node.func, 'attr', '')}()", "Write a loop"
            given = [*node.args, *(keyword.value for keyword in node.keywords)]
        else:
            continue
        for code in (each for value in given for each in _deferred(value)):
            if ours := _reached(_names_in(code, variables), uses):
                yield node, f"{ours}() cannot be called from inside {place} here. {advice}."


def _calls_back(call: ast.Call, uses: Uses) -> bool:
    name = called(call) or getattr(call.func, "attr", "")
    return not uses.get(name) and (name in _CALLING_BACK or (name == "iter" and len(call.args) == 2))


def _deferred(value: ast.expr) -> list[ast.AST]:
    """The parts of an expression that may run after it has its value."""
    match value:
        case ast.Name() | ast.Lambda():
            return [value]
        case ast.IfExp():
            return [*_deferred(value.body), *_deferred(value.orelse)]
        case ast.GeneratorExp(generators=[first, *others]):
            return [value.elt, *first.ifs, *others, *_deferred(first.iter)]
        case ast.Call() if (called(value) or getattr(value.func, "attr", "")) in _LAZY:
            return [each for given in value.args for each in _deferred(given)]
    return []


def _variables(nodes: list[ast.AST]) -> set[str]:
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return assigned | {node.arg for node in nodes if isinstance(node, ast.arg)}


def _names_in(code: ast.AST, variables: set[str]) -> frozenset[str]:
    """A variable with the name of one of our functions, such as `url`, counts only where it is called."""
    inside = list(ast.walk(code))
    names = {node.id for node in inside if isinstance(node, ast.Name)} - (variables & SIGNATURES.keys())
    return frozenset(names | set(filter(None, map(called, inside))))


def _reached(names: frozenset[str], uses: Uses) -> str | None:
    """The first of our functions that code which uses these names may call."""
    waiting, seen = sorted(names), set(names)
    for name in waiting:
        if name in SIGNATURES and name not in uses:
            return name
        more = uses.get(name, frozenset()) - seen
        waiting += sorted(more)
        seen |= more
    return None
