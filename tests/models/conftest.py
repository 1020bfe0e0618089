import os
from contextlib import AsyncExitStack
from unittest import mock

import pytest

from surefoot.models import Models, RetryPolicy
from tests.support.model_server import ModelServer


@pytest.fixture
async def server(tmp_path):
    """A scripted model, and an environment cleared of the developer's keys and logins."""
    async with ModelServer() as server:
        with mock.patch.dict(os.environ, server.environment(tmp_path), clear=True):
            yield server


@pytest.fixture
async def connect(server):
    async with AsyncExitStack() as stack:

        def connect(model=None, *, timeout=120, **settings):
            retry = RetryPolicy(timeout=timeout, first_pause=0.001)
            models = Models.from_settings(server.settings(model, **settings), retry=retry)
            stack.push_async_callback(models.aclose)
            return models

        yield connect
