"""A saved file takes its place only by success, and never that of somebody else's file."""

import json

import pytest

from surefoot.programs.saved import SavedProgram
from surefoot.rows import BrowserWorker, Job


@pytest.fixture
def folder(caller, request):
    path = caller.workspace.settings.output_dir / request.node.originalname
    path.mkdir(parents=True)
    return path


def held(folder):
    return {each.name: json.loads(each.read_text()) for each in folder.iterdir() if each.is_file()}


async def test_only_success_replaces_a_file_and_the_previous_one_is_kept(program, folder):
    save = f"save({str(folder / 'a.json')!r}, "
    await program(f"{save}[1])")
    assert "Not saved" in await program(f"{save}[])\n1 / 0")
    assert held(folder) == {"a.json": [1], "a.json.unfinished": []}
    assert "[3]" in await program(f"{save}[2])\nprint(rows({save}[3])))")
    assert held(folder) == {"a.json": [3], "a.json.previous": [1], "a.json.unfinished": []}


async def test_a_file_that_is_not_as_we_wrote_it_is_spared_until_it_is_moved(program, caller, folder):
    await program(f"save({str(folder / 'edited.json')!r}, [1])")
    for name in ("edited.json", "package.json", "app.py"):
        (folder / name).write_text('"theirs"')
    assert "is not replaced" in await caller.call("recipe", action="save", path=str(folder / "app.py"))
    for name in ("edited.json", "package.json"):
        assert "is not replaced" in await program(f"save({str(folder / name)!r}, [2])")
    assert list(held(folder).values()) == ["theirs"] * 3
    (folder / "package.json").rename(folder / "moved.json")
    await program(f"save({str(folder / 'package.json')!r}, [2])")
    assert held(folder)["package.json"] == [2]


async def test_a_row_saves_only_if_it_is_done(caller, program, site, folder):
    page = site.page("<input aria-label=Name><button>Send</button>")
    save = f"save({str(folder / 'a.json')!r}, "
    await program(f"{save}'before')")
    (folder / "old.json").write_text('"of an earlier release"')
    code = f"""{save}vars['name'])
if vars['name'] == 'unsent':
    open({page!r}); fill('Name', 'x'); click('Send')
if vars['name'] == 'refused':
    save({str(folder / "old.json")!r}, 'new')"""
    worker, statuses = BrowserWorker(caller.workspace.browser, Job(SavedProgram(code), {})), []
    for name in ("one", "two", "refused", "unsent"):
        await worker.prepare({"name": name})
        statuses.append((await worker.run()).status)
    await worker.close()
    assert statuses == ["done", "done", "failed", "failed"]
    assert held(folder) == {
        "a.json": "two",
        "a.json.previous": "before",
        "a.json.unfinished": "unsent",
        "old.json": "of an earlier release",
        "old.json.unfinished": "new",
    }
