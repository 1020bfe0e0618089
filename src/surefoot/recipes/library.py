"""The recipes that a caller may use: those under the output folder, and those that the operator has granted."""

from pathlib import Path

from surefoot.policy.files import FilePolicy
from surefoot.recipes.format import Recipe


def recipe_file(files: FilePolicy, path: str, folder: Path | None = None) -> Path:
    """One that the output folder lacks may lie in `folder`, beside the program that calls it."""
    real = files.resolve(path)
    if folder and not real.exists() and (beside := (folder / path).resolve()).is_file():
        return files.readable(str(beside), [beside] if beside.is_relative_to(folder) else [])
    return files.readable(path, [real] if real.is_relative_to(files.resolve(".")) else [])


def load_recipe(files: FilePolicy, path: str, folder: Path | None = None) -> Recipe:
    return Recipe.load(recipe_file(files, path if Path(path).suffix else f"{path}.json", folder))
