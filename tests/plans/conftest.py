import pytest

from tests.support.stock import Stock


@pytest.fixture
def stock(site):
    return Stock(site)


@pytest.fixture
async def program(caller, request):
    """Runs code as a model would. Each test has files of its own, under the name `program.plan`."""

    async def run(code=None, **more):
        return await caller.call("program", code=code, **more)

    name = "".join(each if each.isalnum() else "_" for each in request.node.name)
    run.plan = caller.workspace.browser.files.writable(f"{name}.json")
    run.dry = lambda code: run(code, dry_run=True, plan=str(run.plan))
    run.planned = lambda code: run(code, plan=str(run.plan))
    yield run
    await caller.workspace.programs.close()
