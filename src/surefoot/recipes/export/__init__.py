"""Turn a recipe into a plain Playwright test, which runs without Surefoot."""

from pathlib import Path
from typing import Literal

from surefoot.errors import InputError
from surefoot.recipes.export.body import Body
from surefoot.recipes.export.losses import losses_of
from surefoot.recipes.export.python import Python
from surefoot.recipes.export.typescript import TypeScript
from surefoot.recipes.format import Recipe

__all__ = ["Language", "export", "left_behind", "load_for_export"]

Language = Literal["typescript", "python"]


def export(recipe: Recipe, language: Language = "typescript") -> str:
    """The source of a @playwright/test spec, or of a pytest-playwright test."""
    if language not in ("typescript", "python"):
        raise InputError("bad_argument", f"A recipe exports to typescript or python, and not to {language[:40]!r}.")
    code = TypeScript(recipe) if language == "typescript" else Python(recipe)
    return code.file(Body(recipe, code).lines())


def left_behind(recipe: Recipe) -> list[str]:
    """A sentence for each thing that its test does not carry over. The test has the same as comments."""
    return [loss for number, step in enumerate(recipe.steps, 1) for loss in losses_of(number, step)]


def load_for_export(path: Path) -> Recipe:
    """A recipe with no description gives its test the name of its file."""
    if path.suffix.lower() == ".py":
        message = f"{path.name} is a program, and only a recipe can be exported. Run it, then save its steps as .json."
        raise InputError("bad_argument", message)
    recipe = Recipe.load(path)
    return recipe.model_copy(update={"description": recipe.description or path.stem})
