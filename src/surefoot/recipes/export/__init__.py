"""Turn a recipe into a plain Playwright test, which runs without Surefoot."""

from typing import Literal

from surefoot.errors import InputError
from surefoot.recipes.export.body import Body
from surefoot.recipes.export.python import Python
from surefoot.recipes.export.typescript import TypeScript
from surefoot.recipes.format import Recipe

__all__ = ["Language", "export"]

Language = Literal["typescript", "python"]


def export(recipe: Recipe, language: Language = "typescript") -> str:
    """The source of a @playwright/test spec, or of a pytest-playwright test."""
    if language not in ("typescript", "python"):
        raise InputError("bad_argument", f"A recipe exports to typescript or python, and not to {language[:40]!r}.")
    code = TypeScript(recipe) if language == "typescript" else Python(recipe)
    return code.file(Body(recipe, code).lines())
