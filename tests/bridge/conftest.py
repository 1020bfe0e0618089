import pytest

from tests.support.own_chrome import paired_chrome
from tests.support.relay import Agent, serve_site


@pytest.fixture(scope="module")
async def chrome(tmp_path_factory):
    async with paired_chrome(tmp_path_factory.mktemp("home")) as chrome:
        yield chrome


@pytest.fixture
async def site():
    async with serve_site() as site:
        yield site


@pytest.fixture
async def join():
    """Connects an agent with the given label. Each leaves when the test ends."""
    agents = []

    async def join(label):
        agent = await Agent(label).connect()
        agents.append(agent)
        return agent

    yield join
    for agent in agents:
        await agent.leave()


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
