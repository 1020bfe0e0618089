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

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "src/surefoot/engine/page"


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A folder with new bundles, and esbuild's account of them."""
    folder = tmp_path_factory.mktemp("page")
    npm.run("npm", "run", "bundle", "--", f"--outdir={folder / 'bundle'}", f"--metafile={folder / 'meta'}", cwd=ROOT)
    return folder


@pytest.fixture(scope="module")
def imports(fresh):
    inputs = json.loads((fresh / "meta").read_text(encoding="utf-8"))["inputs"]
    return {Path(path).name: {Path(each["path"]).name for each in facts["imports"]} for path, facts in inputs.items()}


def test_the_bundles_are_up_to_date(fresh):
    def contents(folder):
        return {path.name: path.read_bytes() for path in (folder / "bundle").iterdir()}

    if contents(PAGE) != contents(fresh):
        pytest.fail("The page scripts' bundles are stale. Run: npm run bundle")


def test_every_module_is_bundled(imports):
    assert imports.keys() == {path.name for path in PAGE.glob("*.js")}


def test_the_modules_import_each_other_without_cycles(imports):
    graph = TopologicalSorter(imports)
    for name in imports:  # esbuild does not see the imports of types, which stand in comments.
        source = (PAGE / name).read_text(encoding="utf-8")
        graph.add(name, *re.findall(r'(?:@import [^"]*|import\()"\./([^"]+)"', source))
    graph.prepare()


def test_the_wheel_ships_the_bundles():
    shipped = {Path(file.path) for file in WheelBuilder(str(ROOT)).recurse_included_files()}
    assert {PAGE / "bundle/index.js", PAGE / "bundle/tracker.js"} <= shipped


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
