import pytest

from surefoot.sdk.objects import engine_tab
from tests.support.caller import own_caller


@pytest.fixture(scope="module")
async def impatient(private_home):
    """A browser that soon gives up on a missing target, for tests in which many are."""
    async with own_caller(target_timeout=0.1, check_timeout=5) as caller:
        yield caller


@pytest.fixture
async def tab(impatient):
    session = await impatient.browser.new_session()
    impatient.workspace.current = engine_tab(await session.open())
    yield impatient.tab
    await session.close()
