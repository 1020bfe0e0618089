"""The package's source as a whole, whichever file each thing is in."""

import ast
from functools import cache
from pathlib import Path

import surefoot


def texts(pattern):
    return [path.read_text(encoding="utf-8") for path in sorted(Path(surefoot.__file__).parent.rglob(pattern))]


@cache
def _nodes():
    return [node for text in texts("*.py") for node in ast.walk(ast.parse(text))]


@cache
def nodes(kind):
    return [node for node in _nodes() if isinstance(node, kind)]


def strings():
    return {node.value for node in nodes(ast.Constant) if isinstance(node.value, str)}
