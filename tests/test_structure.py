"""The rules of the source's structure that import-linter cannot state."""

import ast
import graphlib
from pathlib import Path

import grimp

import surefoot
from surefoot.engine.act.ops import PERFORMERS
from surefoot.engine.values.ops import OPS

SOURCE = Path(surefoot.__file__).parent


def test_no_module_imports_itself_by_way_of_others():
    """Imports inside functions, for typing only, and through a package's own file all count."""
    graph = grimp.build_graph("surefoot", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports) > 200


def test_only_the_engine_reaches_a_tabs_driver():
    above = [path for path in SOURCE.rglob("*.py") if path.relative_to(SOURCE).parts[0] != "engine"]
    reaches = [
        f"{path.relative_to(SOURCE)}:{node.lineno}"
        for path in above
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute)
        and (node.attr == "driver" or (node.attr == "call" and ast.unparse(node.value).endswith("tab")))
    ]
    assert above and reaches == []


def test_the_sdks_objects_offer_only_what_the_docs_list():
    page = (SOURCE.parents[1] / "docs" / "sdk.md").read_text(encoding="utf-8")
    for kind in (surefoot.Browser, surefoot.Session, surefoot.Tab):
        members = [name for name in vars(kind) if not name.startswith("_")]
        assert members and [name for name in members if f"`{name}(" not in page and f"`{name}`" not in page] == []


def test_every_op_is_performed_and_has_a_builder():
    assert PERFORMERS.keys() == OPS.keys()
    assert {"type_text" if name == "type" else name for name in OPS} <= set(surefoot.__all__)


def assignments_to_a_driver(source):
    """The lines that assign to, or delete, anything that is reached through a driver."""
    tree = ast.parse(source)
    names = {"driver", "_driver", "messenger"}

    def is_driver(node, aliases):
        return getattr(node, "attr", None) in names or getattr(node, "id", None) in names | aliases

    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)):
        nodes = list(ast.walk(function))
        aliases = {
            each.arg for each in nodes if isinstance(each, ast.arg) and getattr(each.annotation, "id", "") == "Driver"
        }
        aliases |= {
            ast.unparse(each.targets[0])
            for each in nodes
            if isinstance(each, ast.Assign) and is_driver(each.value, set())
        }
        for node in nodes:
            stores = isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load)
            if stores and any(is_driver(each, aliases) for each in ast.walk(node.value)):
                yield node.lineno


def test_only_the_drivers_own_floor_assigns_to_it():
    found = [
        f"{path.relative_to(SOURCE)}:{line}"
        for path in (SOURCE / "engine").rglob("*.py")
        if path.parent.name != "driver"
        for line in assignments_to_a_driver(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_each_way_of_assigning_to_a_driver_is_noticed():
    ways = [
        "tab.driver.crashed = 1",
        "a, driver.dialogs.armed = b",
        "opener.x[1] += 1",
        "del self._driver.x[1]",
        "old.x = 1",
    ]
    source = "def f(opener: Driver):\n old = tab.driver\n self.driver = tabs[driver.handle] = 1\n " + "\n ".join(ways)
    assert sorted(assignments_to_a_driver(source)) == [4, 5, 6, 7, 8]
