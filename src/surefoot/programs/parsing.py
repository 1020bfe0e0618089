"""A program's syntax tree. Monty takes newer Python than this process may."""

import ast
import re
import warnings

_QUOTED_KEY = re.compile(r"""(?<=[\[(])"([^"'\\{}\n]*)"(?=[\])])""")
_FIELD = re.compile(r"\{[^{}\n]*\}")


def parse(code: str) -> ast.Module | Exception:
    """Or why it cannot be parsed. Before 3.12, an f-string cannot hold its own kind of quote, so the other is tried."""
    errors = []
    for text in (code, _QUOTED_KEY.sub(r"'\1'", code), _requoted(code, '"', "'"), _requoted(code, "'", '"')):
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            errors.append(error)
    return errors[0]


def called(node: ast.AST) -> str:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def _requoted(code: str, quote: str, other: str) -> str:
    def swap(field: re.Match[str]) -> str:
        return field[0].replace(quote, other)

    return "\n".join(_FIELD.sub(swap, line) if f"f{quote}" in line else line for line in code.split("\n"))
