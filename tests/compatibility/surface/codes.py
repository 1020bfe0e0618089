"""The codes of errors, steps and the agent's endings.

A code is a string that the source gives to a parameter, a field or a variable called `code`, that a function with
`code` in its name returns, or that a page script reports as a `problem`. One that is only compared does not count.
"""

import ast
import re
from collections import defaultdict
from dataclasses import replace

from surefoot.agent import Agent, Limits
from tests.compatibility.surface import source
from tests.support.model_server import MODELS, ModelServer, call, say

LIMITS = [
    ("compatible", Limits(steps=1), say("Hm")),
    ("compatible", Limits(seconds=1e-9), say("Hm")),
    ("compatible", Limits(tokens=1), say("Hm")),
    ("openai-chat", Limits(cost=1e-9), say("Hm")),
    ("compatible", Limits(tokens=1), replace(say("Hm"), tokens=None)),
    ("compatible", Limits(cost=1), say("Hm")),
    *(("compatible", Limits(), call("finish", status=status, message="No.")) for status in ("failed", "needs_input")),
]
"""Runs whose codes are put together in the source: a model, its limits, and what it always replies."""


async def facts(_):
    scripts = [code for text in source.texts("*.js") for code in re.findall(r'\bproblem: ?"(\w+)"', text)]
    for code in [*_passed(), *_assigned(), *_named(), *_returned(), *scripts]:
        if re.fullmatch(r"[a-z]+(_[a-z]+)*", code):
            yield code, "is a code"
    async with ModelServer() as server:
        for model, limits, reply in LIMITS:
            server.play(lambda _, reply=reply: reply)
            result = await Agent("Order tea", model=MODELS[model], endpoint=server.url, limits=limits).run()
            yield result.code, f"ends a run as {result.status}"


def _passed():
    places = _places()
    for node in source.nodes(ast.Call):
        for place in places[_name(node.func)]:
            yield from _values(*node.args[place : place + 1])
        yield from _values(*(keyword.value for keyword in node.keywords if keyword.arg == "code"))
    for kind in source.nodes(ast.ClassDef):
        for node in ast.walk(kind):
            if isinstance(node, ast.Call) and _name(node.func) == "__init__":
                for place in {place for base in kind.bases for place in places[_name(base)]}:
                    yield from _values(*node.args[place : place + 1])


def _places():
    """For the name of each function or class that takes a `code`, its place among the arguments."""
    places, heirs = defaultdict(set), []
    for node in source.nodes(ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        names = _parameters(node)
        if "code" in names and node.name != "__init__":
            places[node.name].add(names.index("code"))
        elif isinstance(node, ast.ClassDef) and not names:
            heirs.append(node)
    for _ in heirs:  # Each round reaches one generation further.
        for heir in heirs:
            places[heir.name].update(*(places[_name(base)].copy() for base in heir.bases))
    return places


def _parameters(node):
    if not isinstance(node, ast.ClassDef):
        return [each.arg for each in [*node.args.posonlyargs, *node.args.args] if each.arg not in ("self", "cls")]
    for each in node.body:
        if isinstance(each, ast.FunctionDef) and each.name == "__init__":
            return _parameters(each)
    return [_name(each.target) for each in node.body if isinstance(each, ast.AnnAssign)]


def _assigned():
    for node in source.nodes(ast.Assign):
        target, value = node.targets[0], node.value
        both = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
        for name, given in zip(target.elts, value.elts, strict=False) if both else [(target, value)]:
            if _name(name) == "code":
                yield from _values(given)


def _named():
    for node in source.nodes(ast.NamedExpr):
        if _name(node.target) == "code":
            yield from _values(node.value)


def _returned():
    for function in source.nodes(ast.FunctionDef):
        if "code" in function.name.split("_"):
            yield from _values(*(node.value for node in ast.walk(function) if isinstance(node, ast.Return)))


def _values(*expressions):
    """The strings that these can come to."""
    for expression in expressions:
        match expression:
            case ast.Constant(value=str(text)):
                yield text
            case ast.Name(id=name) if name.isupper():
                yield from _values(*(node.value for node in source.nodes(ast.Assign) if _name(node.targets[0]) == name))
            case ast.IfExp(body=body, orelse=other):
                yield from _values(body, other)
            case ast.BoolOp(values=values) | ast.Dict(values=values):
                yield from _values(*values)
            case ast.Call(func=ast.Attribute(value=table, attr="get"), args=[_, *default]):
                yield from _values(table, *default)


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)
