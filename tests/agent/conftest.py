import os
from unittest import mock

import pytest

from surefoot.agent import Agent
from tests.support.model_server import MODELS, ModelServer
from tests.support.order_site import Shop


@pytest.fixture
async def server(tmp_path, caller):
    """A scripted model, and an environment cleared of the developer's keys and logins."""
    await caller.workspace.browser.connector.link()  # The browser needs the environment as it was.
    async with ModelServer() as server:
        ours = {name: value for name, value in os.environ.items() if name.startswith("SUREFOOT_")}
        with mock.patch.dict(os.environ, server.environment(tmp_path) | ours, clear=True):
            yield server


@pytest.fixture
def shop(site):
    return Shop(site)


@pytest.fixture
def agent(server, shop, browser, tmp_path):
    """Makes an agent that starts at the shop, and whose planner follows `script`."""

    def make(script, task="Order tea", model="compatible", **options):
        server.play(script)
        usual = {"start_url": shop.url, "browser": browser, "checkpoint": tmp_path / "run.json"}
        return Agent(task, model=MODELS[model], endpoint=server.url, **usual | options)

    return make
