"""The recipes that a caller may use: those under the output folder, and those that the operator has granted."""

from pathlib import Path

from surefoot.policy.files import FilePolicy
from surefoot.recipes.format import Recipe


def recipe_file(files: FilePolicy, path: str) -> Path:
    real = files.resolve(path)
    return files.readable(path, [real] if real.is_relative_to(files.resolve(".")) else [])


def load_recipe(files: FilePolicy, path: str) -> Recipe:
    return Recipe.load(recipe_file(files, path if Path(path).suffix else f"{path}.json"))
