import inspect
from pathlib import Path

import pytest

from tests.support.caller import Caller
from tests.support.transports import ENGINE, EXCEPTIONS, TRANSPORTS, Browsers

RULES = Path(__file__).parent / "rules"
KEEPS_TAB = pytest.StashKey[bool]()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Run only tests/rules, and the tests that are not async.")
    parser.addoption("--transport", choices=TRANSPORTS, help="Reach the shared browser only this way, in every test.")
    parser.addoption("--all-transports", action="store_true", help="Run each engine test over all three.")


def pytest_generate_tests(metafunc):
    test, option = metafunc.definition, metafunc.config.option
    every, over = test.get_closest_marker("every_transport"), test.get_closest_marker("over")
    if every or over or (ENGINE in test.path.parents and "transport" in metafunc.fixturenames):
        own = over.args if over else ["pipe"]
        assert own and set(own) <= set(TRANSPORTS), f"{test.name} must name some of {TRANSPORTS}."
        allotted = TRANSPORTS if every or option.all_transports else own
        metafunc.parametrize("transport", [option.transport] if option.transport else allotted)


def is_quick(item):
    """A test that drives a browser or a server is async, and so the others are the pure ones."""
    pure = not inspect.iscoroutinefunction(item.function)
    return (pure or RULES in item.path.parents) and not item.get_closest_marker("slow")


def pytest_collection_modifyitems(config, items):
    if config.option.quick:
        config.hook.pytest_deselected(items=[item for item in items if not is_quick(item)])
        items[:] = filter(is_quick, items)
    for item in items:
        if reason := EXCEPTIONS.get(item.name):
            item.add_marker(pytest.mark.xfail(reason=reason, strict=True))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown(item, nextitem):
    """A tab is kept only for the next case of the same test, over the same transport."""

    def table(test):
        return test.function, test.callspec.params.get("transport")

    marked = all(each and each.get_closest_marker("same_tab") for each in (item, nextitem))
    item.stash[KEEPS_TAB] = marked and table(item) == table(nextitem)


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
async def caller(browsers, transport, request):
    browser = await browsers.over(transport)
    caller = Caller(browser)
    caller.workspace.current = browsers.kept.pop(transport, None)
    yield caller
    if request.node.stash[KEEPS_TAB] and len(browser.tabs) == 1:
        browsers.kept[transport] = caller.workspace.current
    else:
        await browsers.tidy(browser)
