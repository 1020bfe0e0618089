"""The one reader of what a program's code may type: which of its literals can reach a field, and which field."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from surefoot.engine.values.redaction import is_character
from surefoot.policy.secret_names import is_issued, names_password
from surefoot.programs.parsing import called, parse

_TYPED_FROM = {"fill": 1, "type_text": 0, "press": 0, "dialog": 1, "recipe": 1}
"""For each function that enters text, the place of that argument."""
_TARGET_AT = {"fill": 0, "type_text": 1, "press": 1}
_AIMING = ("target", "secret", "role", "row", "within", "accept")
_FROM_THE_PAGE = ("rows", "read", "tables", "links", "extract", "controls", "exists", "range")
_STRING = re.compile(rb"""("|')((?:\\.|(?!\1)[^\\\n])*)\1?""")
_INTO = "typed into "
"""Begins the name that stands for a field. With nothing after it, the code does not say which."""

_Flow = tuple[str, ast.AST]
"""A name, with an expression whose value may end up under it."""


@dataclass
class Literal:
    start: int
    end: int
    """In the code's bytes. Those inside an f-string have the place of the whole."""
    line: int
    text: str
    formatted: bool = False
    targets: set[str] = field(default_factory=set)
    """The fields that it may reach, whole or as a part. An empty name is any field."""
    sole_text_of: set[str] = field(default_factory=set)
    """Those of them that get just this text."""
    names: set[str] = field(default_factory=set)
    """The variables and keys that stand for just this text."""
    fills: bool = False
    """Whether it stands as the text of a `fill`."""
    credential: bool = False
    """Whether it goes into a variable that is named like a password or a token."""


@lru_cache(maxsize=16)
def literals_of(code: str) -> tuple[Literal, ...]:
    """Its strings and whole numbers, in their order."""
    data, tree = code.encode(errors="replace"), parse(code)
    if isinstance(tree, Exception):
        return tuple(_by_their_quotes(data))
    nodes = list(ast.walk(tree))
    literals = _placed(nodes, data)
    sources: dict[str, list[ast.AST]] = defaultdict(list)
    for name, value in (flow for node in nodes for flow in _flows(node)):
        sources[name].append(value)
    for name in list(sources):
        target = name.removeprefix(_INTO) if name.startswith(_INTO) else None
        if target is None and not (names_password(name) or is_issued(name, name)):
            continue
        for each in filter(None, map(literals.get, _reaching(name, sources, whole=False))):
            each.credential |= target is None
            each.targets |= {target} if target is not None else set()
        for each in filter(None, map(literals.get, _reaching(name, sources, whole=True))):
            (each.names if target is None else each.sole_text_of).add(name if target is None else target)
    for call in (node for node in nodes if isinstance(node, ast.Call) and called(node) == "fill"):
        for each in filter(None, map(literals.get, _argument(call, 1, "text"))):
            each.fills = True
    return tuple(sorted(literals.values(), key=lambda each: each.start))


def rewritten(code: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """The code with new text in the places given."""
    data = code.encode(errors="replace")
    for start, end, text in sorted({change[0]: change for change in changes}.values(), reverse=True):
        data = data[:start] + text.encode(errors="replace") + data[end:]
    return data.decode(errors="replace")


def _placed(nodes: list[ast.AST], data: bytes) -> dict[ast.AST, Literal]:
    starts = [0, *(found.end() for found in re.finditer(rb"\r\n?|\n", data))]
    holders: dict[ast.AST, ast.expr] = {}
    for node in nodes:
        if isinstance(node, ast.JoinedStr) and node not in holders:
            holders |= dict.fromkeys(ast.walk(node), node)
    literals: dict[ast.AST, Literal] = {}
    for node in nodes:
        if isinstance(node, ast.Constant) and type(node.value) in (str, int) and str(node.value).strip():
            at = holders.get(node, node)
            end = starts[(at.end_lineno or at.lineno) - 1] + (at.end_col_offset or 0)
            start = starts[at.lineno - 1] + at.col_offset
            literals[node] = Literal(start, end, at.lineno, str(node.value), formatted=at is not node)
    return literals


def _by_their_quotes(data: bytes) -> Iterator[Literal]:
    """In code that cannot be parsed any string may be typed, most likely into the field that the one before names."""
    before, line, at = "", 1, 0
    for found in _STRING.finditer(data):
        breaks, at = data.count(b"\n", at, found.start()), found.start()
        line, text = line + breaks, found[2].decode(errors="replace")
        yield Literal(*found.span(), line, text, targets={""}, sole_text_of=set() if breaks else {before})
        before = text


def _reaching(name: str, sources: dict[str, list[ast.AST]], *, whole: bool) -> Iterator[ast.AST]:
    """The constants that may end up under a name. If `whole`, only those that are passed on as they are."""
    seen, waiting = {name}, [*sources[name]]
    while waiting:
        match each := waiting.pop():
            case ast.Constant():
                yield each
            case ast.Name(id=inner):
                waiting += sources.get(inner, ()) if inner not in seen else ()
                seen.add(inner)
            case _ if not whole:
                waiting += _parts(each)


def _parts(node: ast.AST) -> Iterable[ast.AST]:
    """What an expression's value is made of. Keys, and what says where on a page to read, are not among it."""
    match node:
        case ast.Subscript(value=value):
            return [value]
        case ast.Dict(values=values):
            return values
        case ast.Call(func=ast.Attribute(attr="get", value=value), args=[_, *default]):
            return [value, *default]
    return () if called(node) in _FROM_THE_PAGE else ast.iter_child_nodes(node)


def _flows(node: ast.AST) -> Iterator[_Flow]:
    match node:
        case ast.Assign(targets=targets, value=value):
            yield from (flow for target in targets for flow in _assigned(target, value))
        case (
            ast.AugAssign(target=target, value=value)
            | ast.AnnAssign(target=target, value=ast.expr() as value)
            | ast.NamedExpr(target=target, value=value)
        ):
            yield from _assigned(target, value)
        case ast.For(target=target, iter=value) | ast.comprehension(target=target, iter=value):
            items = value.elts if isinstance(value, ast.List | ast.Tuple) else [ast.Starred(value)]
            yield from (flow for item in items for flow in _assigned(target, item))
        case ast.Dict(keys=keys, values=values):
            pairs = zip(keys, values, strict=True)
            yield from ((f"key {key.value!s}", value) for key, value in pairs if isinstance(key, ast.Constant))
        case ast.FunctionDef(name=name, args=parameters):
            yield from ((name, each.value) for each in ast.walk(node) if isinstance(each, ast.Return) and each.value)
            given = [ast.Starred(each) for each in (ast.Name(f"given to {name}:"), *parameters.defaults)]
            yield from ((each.arg, one) for each in ast.walk(parameters) if isinstance(each, ast.arg) for one in given)
        case ast.Call(func=ast.Name(id=name)) if name in _TYPED_FROM:
            yield from _typed_by(node, name)
        case ast.Call(func=ast.Name(id="develop"), keywords=keywords):
            yield from ((_INTO, each.value) for each in keywords if each.arg == "body")
        case ast.Call(func=function, args=args, keywords=keywords):
            into = [f"given to {function.id}:"] if isinstance(function, ast.Name) else _names(function)[-1:]
            yield from ((name, ast.Starred(each)) for name in into for each in args)
            yield from ((name, each) for name in into for each in keywords)
            yield from ((f"key {each.arg}", each.value) for each in keywords)


def _assigned(target: ast.AST, value: ast.AST) -> Iterator[_Flow]:
    unpacked = isinstance(target, ast.Tuple | ast.List) and isinstance(value, ast.Tuple | ast.List)
    targets, values = getattr(target, "elts", ()), getattr(value, "elts", ())
    if unpacked and len(targets) == len(values):
        yield from (flow for pair in zip(targets, values, strict=True) for flow in _assigned(*pair))
    else:
        yield from ((name, value) for name in _names(target))


def _typed_by(call: ast.Call, function: str) -> Iterator[_Flow]:
    aim = _argument(call, _TARGET_AT[function], "target") if function in _TARGET_AT else []
    into = _INTO + "".join(str(each.value) for each in aim if isinstance(each, ast.Constant))
    spread = any(isinstance(each, ast.Starred) for each in call.args)
    for each in call.args if spread else call.args[_TYPED_FROM[function] :][:1]:
        if not (function == "press" and isinstance(each, ast.Constant) and not is_character(str(each.value))):
            yield into, each
    for keyword in (each for each in call.keywords if each.arg not in _AIMING):
        yield _INTO + (keyword.arg or "") if function == "recipe" else into, keyword.value
        if function == "recipe":
            yield _INTO, keyword.value


def _argument(call: ast.Call, place: int, name: str) -> list[ast.expr]:
    return [*call.args[place:][:1], *(each.value for each in call.keywords if each.arg == name)]


def _names(target: ast.AST) -> list[str]:
    return [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
