"""Runs exported tests under Playwright's own runners, as their user would."""

import asyncio
import json
import os
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

from surefoot.cdp.discovery import find_browser
from surefoot.cdp.flags import _DISABLED_FEATURES
from tests.support.caller import NO_SPARE, OFFLINE

MODULES = Path(__file__).parents[2] / "node_modules"
LANGUAGES = ("typescript", "python")
FLAGS = [OFFLINE, ",".join((NO_SPARE, *_DISABLED_FEATURES))]
"""Each test gets a window, for whose own parts Chromium would otherwise start renderers."""

CONFTEST = """import sys
import pytest

sys.modules["surefoot"] = None  # Importing it fails.

@pytest.fixture(scope="session")
def browser_type_launch_args():
    return {launch!r}
"""


async def run_exported(folder, language, sources, environment=None):
    """Run `{name: source}` in `folder`. Gives each name's JUnit test case, and all that the runner printed."""
    browser, report = str(find_browser(os.environ.get("SUREFOOT_BROWSER"))), folder / "report.xml"
    if language == "typescript":
        config = {
            "workers": 1,
            "timeout": 90_000,
            "reporter": [["line"], ["junit", {"outputFile": str(report)}]],
            "use": {"launchOptions": {"executablePath": browser, "args": FLAGS}},
        }
        files = {f"{name}.spec.ts": source for name, source in sources.items()}
        files["playwright.config.js"] = f"module.exports = {json.dumps(config)};"
        command = [shutil.which("node"), MODULES / "@playwright" / "test" / "cli.js", "test"]
    else:
        files = {f"{name}_test.py": source for name, source in sources.items()}
        files["conftest.py"] = CONFTEST.format(launch={"executable_path": browser, "args": FLAGS})
        files["pytest.ini"] = "[pytest]\njunit_family = xunit1\naddopts = -qs -p no:asyncio --junitxml=report.xml\n"
        command = [sys.executable, "-m", "pytest"]
    for name, content in files.items():
        (folder / name).write_text(content, encoding="utf-8")
    given = os.environ | {"NODE_PATH": str(MODULES), **(environment or {})}
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=given, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.STDOUT
    )
    printed = (await process.communicate())[0].decode(errors="replace")
    assert report.exists(), printed
    cases = ElementTree.parse(report).iter("testcase")
    return {case.get("classname").removesuffix(".spec.ts").removesuffix("_test"): case for case in cases}, printed


def passed(case):
    return not any(child.tag in ("failure", "error", "skipped") for child in case)
