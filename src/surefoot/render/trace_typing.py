"""Hiding what may be a password in a program's code, which is on disk before anyone knows where it types."""

import ast
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

HIDDEN = "••••"

_SHORTEST_SOUGHT = 4
_TYPED_FROM = {"fill": 1, "type_text": 0, "dialog": 1, "recipe": 1}
"""For each function that enters text, the place of that argument."""
_AIMING = ("target", "secret", "role", "row", "within", "accept")
_FROM_THE_PAGE = ("rows", "read", "tables", "links", "extract", "controls", "exists")
_CREDENTIAL = re.compile(r"pass|pwd?\b|secret|token|credential|\bpin\b|api_?key", re.IGNORECASE)
_STRING = re.compile(r"""("|')(?:\\.|(?!\1)[^\\\n])*\1?""")


class _Literal(NamedTuple):
    start: int
    end: int
    """In the code's bytes."""
    text: str


def without_typing(code: str, shown: Collection[str]) -> tuple[str, list[str]]:
    """The code, line for line, and the texts that were taken out. `shown` went into fields that show their text."""
    literals = _typed_literals(code)
    if literals is None:
        return _STRING.sub(f'"{HIDDEN}"', code), [found[0].strip("\"'") for found in _STRING.finditer(code)]
    hidden = [each for each in literals if not any(each.text in text for text in shown)]
    data = code.encode(errors="replace")
    for start, end, _ in reversed(hidden):
        quote = '"' * (data[start : start + 1] in (b'"', b"'"))
        data = data[:start] + f"{quote}{HIDDEN}{quote}".encode() + b"\n" * data.count(b"\n", start, end) + data[end:]
    texts = [each.text for each in hidden]
    return without(texts, data.decode(errors="replace")), texts


def without(texts: Iterable[str], whole: str) -> str:
    """It keeps its number of lines. A very short text turns up by chance, and is left."""
    for text in sorted(texts, key=len, reverse=True):
        if len(text) >= _SHORTEST_SOUGHT:
            whole = whole.replace(text, HIDDEN + "\n" * text.count("\n"))
    return whole


@lru_cache(maxsize=16)
def _typed_literals(code: str) -> list[_Literal] | None:
    """Those that can reach a field, in their order. None for code that we cannot parse."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    flows = [flow for node in nodes for flow in _flows(node)]
    names = {name for name, _ in flows if _CREDENTIAL.search(name)} | {"typed text"}
    constants: set[ast.Constant] = set()
    while reached := [value for name, value in flows if name in names]:
        flows = [(name, value) for name, value in flows if name not in names]
        for leaf in (leaf for value in reached for leaf in _leaves(value)):
            if isinstance(leaf, ast.Name):
                names.add(leaf.id)
            elif type(leaf.value) in (str, int) and str(leaf.value).strip():
                constants.add(leaf)
    starts = [0, *(found.end() for found in re.finditer(rb"\r\n?|\n", code.encode(errors="replace")))]
    spans = sorted(
        _Literal(
            starts[each.lineno - 1] + each.col_offset,
            starts[(each.end_lineno or each.lineno) - 1] + (each.end_col_offset or 0),
            str(each.value),
        )
        for each in constants
    )
    # Before Python 3.12, each part of an f-string has the place of the whole.
    return list({each.start: each for each in spans}.values())


def _flows(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Each name, with an expression whose value may end up under it."""
    match node:
        case ast.Assign(targets=targets, value=value):
            yield from ((name, value) for target in targets for name in _names(target))
        case (
            ast.AugAssign(target=target, value=value)
            | ast.AnnAssign(target=target, value=ast.expr() as value)
            | ast.NamedExpr(target=target, value=value)
            | ast.For(target=target, iter=value)
            | ast.comprehension(target=target, iter=value)
        ):
            yield from ((name, value) for name in _names(target))
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            yield from ((f"key {key.value!r}", value) for key, value in pairs if isinstance(key, ast.Constant))
        case ast.FunctionDef(name=name, args=parameters):
            yield from ((name, each.value) for each in ast.walk(node) if isinstance(each, ast.Return) and each.value)
            given = [ast.Name(f"given to {name}()"), *parameters.defaults]
            yield from ((each.arg, one) for each in ast.walk(parameters) if isinstance(each, ast.arg) for one in given)
        case ast.Call(func=ast.Name(id=name), args=args, keywords=keywords) if name in _TYPED_FROM:
            typed = args if any(isinstance(each, ast.Starred) for each in args) else args[_TYPED_FROM[name] :][:1]
            yield from (("typed text", each) for each in typed)
            yield from (("typed text", each.value) for each in keywords if each.arg not in _AIMING)
        case ast.Call(func=ast.Name(id="develop"), keywords=keywords):
            yield from (("typed text", each.value) for each in keywords if each.arg == "body")
        case ast.Call(func=function, args=args, keywords=keywords):
            into = [f"given to {function.id}()"] if isinstance(function, ast.Name) else _names(function)[-1:]
            yield from ((name, each) for name in into for each in (*args, *keywords))


def _names(target: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]


def _leaves(node: ast.AST) -> Iterator[ast.Name | ast.Constant]:
    """What an expression's value is made of. Keys, and what says where on a page to read, are not among it."""
    waiting = [node]
    while waiting:
        match each := waiting.pop():
            case ast.Name() | ast.Constant():
                yield each
            case ast.Subscript(value=value):
                waiting.append(value)
            case ast.Dict(values=values):
                waiting += values
            case ast.Call(func=ast.Name(id=name)) if name in (*_FROM_THE_PAGE, "range"):
                pass
            case _:
                waiting += ast.iter_child_nodes(each)
