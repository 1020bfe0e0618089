"""The fixtures that `tests/` and `bench/tests/` share."""

import os

import pytest

from tests.support.site import serve_site


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test sees or touches the settings and files of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SUREFOOT_") and name != "SUREFOOT_BROWSER"]:
            patch.delenv(name)
        # Containers often set this, and each of the many commands that tests run would compile the package anew.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("SUREFOOT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
async def site():
    async with serve_site() as served:
        yield served
