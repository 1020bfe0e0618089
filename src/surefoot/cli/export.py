"""`surefoot export`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.errors import InputError
from surefoot.recipes.export import Language, left_behind, load_for_export
from surefoot.recipes.export import export as source_of
from surefoot.storage import write_atomic


def export(
    path: Path,
    /,
    *,
    language: Language | None = None,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
) -> None:
    """Turn a recipe into a Playwright test, which runs without Surefoot.

    Args:
        path: A recipe.
        language: For @playwright/test or for pytest-playwright. Default: python if the output ends in .py, else
            typescript.
        output: Write to this file, in place of printing.
    """
    if output and output.resolve() == path.resolve():
        raise InputError("bad_argument", f"--output would overwrite the recipe {path}. Give another file.")
    recipe = load_for_export(path)
    source = source_of(recipe, language or ("python" if output and output.suffix == ".py" else "typescript"))
    if output:
        write_atomic(output, source)
        print(f"Wrote {output}.")
    else:
        print(source, end="")
    for loss in left_behind(recipe):
        print(loss, file=sys.stdout if output else sys.stderr)
