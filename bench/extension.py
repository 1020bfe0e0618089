"""A click through the extension, in a background tab of a browser that was already running."""

import tempfile
from pathlib import Path

from bench import measures
from bench.drivers import Driver, Surefoot
from bench.measures import Stage
from tests.support.own_chrome import paired_chrome


async def click(_: type[Driver], stage: Stage) -> float:
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as home:

        class Paired(Surefoot):
            @classmethod
            def command(cls, browser: Path, folder: Path) -> tuple[list[str], dict[str, str]]:
                command, env = super().command(browser, folder)
                return [*command, "--extension"], env | {"SUREFOOT_HOME": home}

        async with paired_chrome(home, browser=stage.browser):
            return await measures.click(Paired, stage)
