"""The committed bundles of the page scripts, and the modules that they are built from."""

import json
import re
from graphlib import TopologicalSorter
from pathlib import Path
from typing import get_args

import pytest
from hatchling.builders.wheel import WheelBuilder
from pydantic.alias_generators import to_camel

from surefoot.engine.driver import page_api
from surefoot.engine.driver.page_facts import Aspect
from tests.support import npm

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "src/surefoot/engine/page"
FOLDERS = ["base", "quirks", "model", "wait", "target", "input", "output", "develop", "page"]
"""Each imports only itself and those before it. The last holds the entry points."""


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A folder with new bundles, and esbuild's account of them."""
    folder = tmp_path_factory.mktemp("page")
    npm.run("npm", "run", "bundle", "--", f"--outdir={folder / 'bundle'}", f"--metafile={folder / 'meta'}", cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def imports(fresh):
    """What each bundled module imports. esbuild does not see the imports of types, which stand in comments."""
    found = {}
    for name, facts in json.loads((fresh / "meta").read_text(encoding="utf-8"))["inputs"].items():
        module = ROOT / name
        types = re.findall(r'(?:@import [^"]*|import\()"(\.[^"]+)"', module.read_text(encoding="utf-8"))
        found[module] = {ROOT / each["path"] for each in facts["imports"]}
        found[module] |= {(module.parent / each).resolve() for each in types}
    return found


def test_the_bundles_are_up_to_date(fresh):
    def contents(folder):
        return {path.name: path.read_bytes() for path in (folder / "bundle").iterdir()}

    if contents(PAGE) != contents(fresh):
        pytest.fail("The page scripts' bundles are stale. Run: npm run bundle")


def test_every_module_is_bundled(imports):
    assert imports.keys() == {path for path in PAGE.rglob("*.js") if path.parent.name != "bundle"}


def test_the_modules_import_each_other_without_cycles(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_imports_point_down_the_folders(imports):
    upward = [
        f"{module.relative_to(PAGE)} imports {other.relative_to(PAGE)}"
        for module, others in imports.items()
        for other in others
        if FOLDERS.index(other.parent.name) > FOLDERS.index(module.parent.name)
    ]
    assert upward == []
    assert {module.parent.name for module in imports} == set(FOLDERS)


def test_the_wheel_ships_the_bundles():
    shipped = {Path(file.path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert {PAGE / "bundle/index.js", PAGE / "bundle/tracker.js"} <= shipped


@pytest.mark.over("extension")
async def test_python_names_only_entry_points_that_the_page_has(caller, site):
    await caller.open(site.page("<p>Hello"))
    driver = caller.workspace.current.driver
    document = await driver.document()
    reply = await driver.channel.send(
        "Runtime.evaluate", expression="Object.keys(surefoot)", contextId=document.context_id, returnByValue=True
    )
    faces = (page_api.Page, page_api.Region, page_api.PageElement, page_api.TouchedElement)
    called = {to_camel(name) for face in faces for name in vars(face) if not name.startswith("_")}
    called |= {name for names in (page_api.Notice, page_api.NodeSource, Aspect) for name in get_args(names)}
    assert len(called) > 50 and called <= set(reply["result"]["value"])
