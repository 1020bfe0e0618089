"""What the sandbox runs before any program."""

import ast
import builtins
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

OURS = "_surefoot_"
"""Calls to our functions get this prefix, so that a program may go on to write `rows = rows()` or `url = …`."""
INSIDE = f"{OURS}py_"
"""So does every global name that the code in `inside/` uses, so that a program may write `next = …` or `list = …`."""

_FILES = ("iteration", "data", "dates", "patterns")
_REPLACED = ("any", "all", "enumerate", "zip", "reversed", "sorted", "min", "max")
_IMPORTS = """
import collections, csv, datetime, itertools, json, math, re, time
from collections import Counter, defaultdict
from decimal import Decimal
"""
"""A forgotten import costs no call."""


def prelude(functions: Iterable[str]) -> str:
    """Our functions are defined there too, so that they can be passed around as values."""
    lines = [_inside(), _IMPORTS, *(f"{name} = {INSIDE}python_{name}" for name in _REPLACED)]
    for name in functions:
        data = converter_for(name)
        lines += [f"def {name}(*args, **kwargs):", f"    return {OURS}{name}(*{data}(args), **{data}(kwargs))"]
    return "\n".join(lines)


def converter_for(function: str) -> str:
    """What the arguments of one of our functions go through."""
    return INSIDE + ("savable" if function == "save" else "data")


@cache
def _inside() -> str:
    folder = files("surefoot.programs.inside")
    tree = ast.parse("\n".join((folder / f"{name}.py").read_text("utf-8") for name in _FILES))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {name.id for name in names} & set(dir(builtins))
    hidden = set(used)
    for node in tree.body:
        match node:
            case ast.FunctionDef() | ast.ClassDef():
                hidden.add(node.name)
                node.name = INSIDE + node.name
            case ast.Assign(targets=[ast.Name(id=constant)]) | ast.AnnAssign(target=ast.Name(id=constant)):
                hidden.add(constant)
            case ast.Import(names=[module]) | ast.ImportFrom(names=[module]):
                hidden.add(module.name)
                module.asname = INSIDE + module.name
    for name in names:
        if name.id in hidden:
            name.id = INSIDE + name.id
    return "".join(f"{INSIDE}{name} = {name}\n" for name in sorted(used)) + ast.unparse(tree)
