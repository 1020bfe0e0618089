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
