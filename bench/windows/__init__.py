"""Surefoot on Windows' own Python, under Wine. The checks in `inside/` run there too, as its callers would."""

import asyncio
from pathlib import Path, PureWindowsPath

from bench.windows.installation import CHECKOUT, OFFLINE_PIP, VENV_PYTHON, copy_checkout, install_wheel
from bench.windows.wine import PYTHON, Wine, copy_afresh, running_wine
from tests.support.own_chrome import own_chrome

_CHECKS = PureWindowsPath(r"C:\Checks")


def main(*, only: str = "", browser: Path | None = None) -> int:
    """Install the wheel under Wine, and use it against a Chromium on loopback. The exit code is 1 if a check fails.

    Parameters
    ----------
    only
        Run only the checks whose names match, as with pytest's -k.
    browser
        The browser to use.
    """
    with running_wine() as wine:
        install_wheel(wine)
        copy_checkout(wine)
        copy_afresh(Path(__file__).with_name("inside"), wine.local(_CHECKS))
        return 1 if asyncio.run(_check(wine, only, browser)) else 0


async def _check(wine: Wine, only: str, browser: Path | None) -> int:
    async with own_chrome(browser=browser) as chrome:
        pytest = (VENV_PYTHON, "-m", "pytest", _CHECKS, "-v", "--tb=short", "--timeout=300", "-k", only)
        told = {"BENCH_CDP": chrome.url, "BENCH_CHECKOUT": str(CHECKOUT), "WINEPATH": str(PYTHON.parent)}
        return await asyncio.to_thread(wine.run, *pytest, **told, **OFFLINE_PIP)
