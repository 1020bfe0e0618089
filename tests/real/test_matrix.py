"""Eleven kinds of widget in eight libraries: no step that is done is wrong on the server, and nearly all are right."""

import json
from dataclasses import asdict

import pytest
from filelock import AsyncFileLock

from tests.support.matrix.forms import LIBRARIES
from tests.support.matrix.trial import Result, try_library

pytestmark = pytest.mark.timeout(1200)  # A first run installs the frameworks, and one test may have to try them all.


@pytest.fixture(scope="session")
def results_of(tmp_path_factory, worker_id):
    """Tries a library once in a run, whichever of its workers asks first."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent

    async def results(library):
        path = shared / f"matrix-{library}.json"
        async with AsyncFileLock(path.with_suffix(".lock")):
            if not path.exists():
                tried = await try_library(library, seed=0)
                path.write_text(json.dumps([asdict(result) for result in tried]), encoding="utf-8")
        return [Result(**result) for result in json.loads(path.read_text(encoding="utf-8"))]

    return results


@pytest.mark.parametrize("library", LIBRARIES)
async def test_no_cell_is_wrong(results_of, library):
    wrong = [f"{result.cell}: {result.account}" for result in await results_of(library) if result.grade == "WRONG"]
    assert not wrong, "\n\n".join(wrong)


async def test_nearly_all_cells_are_right(results_of):
    grades = {f"{library} {result.cell}": result.grade for library in LIBRARIES for result in await results_of(library)}
    missed = [f"{cell}: {grade}" for cell, grade in grades.items() if grade != "right"]
    assert len(missed) <= 0.05 * len(grades), "\n".join(missed)
