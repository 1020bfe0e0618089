import pytest


@pytest.fixture
async def program(caller):
    """Runs code as a model would, and gives the reply."""

    async def run(code=None, **more):
        return await caller.call("program", code=code, **more)

    yield run
    await caller.workspace.programs.close()
