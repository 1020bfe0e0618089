"""The recipes and programs that are saved under a caller's output folder."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from surefoot.engine.values.quoting import clip, quote
from surefoot.errors import InputError, PolicyError
from surefoot.policy.files import FilePolicy
from surefoot.policy.origins import origin_of
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.recipes.format import Recipe
from surefoot.recipes.library import recipe_file

_MOST_FILES = 200
_LARGEST = 2**20
_MOST_NAMED = 5


class SavedJob(NamedTuple):
    name: str
    """Its path from the output folder."""
    origin: str | None
    variables: tuple[str, ...]
    steps: int | None
    """A program has no number of steps."""


def saved_jobs(files: FilePolicy) -> Iterator[SavedJob]:
    folder = files.resolve(".")
    paths = (path for pattern in ("*.json", "*/*.json", "*.py") for path in folder.glob(pattern))
    for path in sorted(paths)[:_MOST_FILES]:
        try:
            stat = recipe_file(files, str(path)).stat()
        except (InputError, PolicyError, OSError):
            continue  # It is hidden, or has just gone.
        if stat.st_size < _LARGEST and (job := _read(path, path.relative_to(folder).as_posix(), stat.st_mtime_ns)):
            yield job


@lru_cache(maxsize=2 * _MOST_FILES)
def _read(path: Path, name: str, _changed: int) -> SavedJob | None:
    try:
        if is_program(path):
            program = SavedProgram.load(path)
            ours = "open(" in program.code and "playwright" not in program.code
            return SavedJob(name, origin_of(program.first_url), tuple(program.variables), None) if ours else None
        recipe = Recipe.load(path)
    except InputError:
        return None  # The folder holds other files too.
    first = str(getattr(recipe.steps[0], "url", ""))
    return SavedJob(name, origin_of(first), tuple(recipe.variables), len(recipe.steps))


def recipes_line(files: FilePolicy, origin: str) -> str | None:
    """Names what was saved for a site."""
    jobs = [job for job in saved_jobs(files) if job.origin == origin]
    named = [f"{quote(job.name, 60)}({clip(', '.join(job.variables), 120)})" for job in jobs[:_MOST_NAMED]]
    more = f" and {len(jobs) - _MOST_NAMED} more" * (len(jobs) > _MOST_NAMED)
    return f"Recipes for this site: {', '.join(named)}{more}. Call one with recipe() in a program." if jobs else None
