import os

import pytest

import surefoot
from tests.support.caller import OFFLINE, Caller
from tests.support.site import serve_site


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test sees or touches the settings and files of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SUREFOOT_") and name != "SUREFOOT_BROWSER"]:
            patch.delenv(name)
        patch.setenv("SUREFOOT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def granted(tmp_path_factory):
    """The folder whose files the shared browser may upload."""
    return tmp_path_factory.mktemp("granted")


@pytest.fixture(scope="session")
async def browser(private_home, granted):
    """One browser for all tests that need no settings of their own."""
    settings = {"browser_arg": [OFFLINE], "allow_file": [granted], "target_timeout": 1.5, "check_timeout": 2}
    async with surefoot.launch(**settings) as launched:
        yield launched


@pytest.fixture
async def site():
    async with serve_site() as served:
        yield served


@pytest.fixture
async def caller(browser):
    yield Caller(browser)
    for session in browser.sessions:
        await session.close()
