import pytest

from tests.support.caller import Caller
from tests.support.transports import TRANSPORTS, Browsers, exception_for


def pytest_addoption(parser):
    parser.addoption("--transport", choices=TRANSPORTS, help="How the shared browser is reached, for every test.")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("every_transport") and not metafunc.config.option.transport:
        metafunc.parametrize("transport", TRANSPORTS)


def pytest_collection_modifyitems(config, items):
    for item in items:
        chosen = item.callspec.params.get("transport") if hasattr(item, "callspec") else None
        if reason := exception_for({item.name, item.originalname}, chosen or config.option.transport):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))


@pytest.fixture(scope="session")
def granted(tmp_path_factory):
    """The folder whose files the shared browser may upload."""
    return tmp_path_factory.mktemp("granted")


@pytest.fixture(scope="session")
async def browsers(private_home, granted):
    async with Browsers(allow_file=[granted], target_timeout=1.5, check_timeout=2) as shared:
        yield shared


@pytest.fixture(scope="session")
async def browser(browsers, pytestconfig):
    """One browser for all tests that need no settings of their own."""
    return await browsers.over(pytestconfig.option.transport or "pipe")


@pytest.fixture
def transport(pytestconfig):
    return pytestconfig.option.transport or "pipe"


@pytest.fixture
async def caller(browsers, transport):
    browser = await browsers.over(transport)
    yield Caller(browser)
    await browsers.tidy(browser)
