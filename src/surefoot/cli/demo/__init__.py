"""`surefoot demo`: a whole task through a real MCP client, on a shop that runs inside this command."""

import tempfile
from pathlib import Path

from surefoot.cli.signals_and_exit import run


def demo(*, browser: str | None = None, headed: bool = False) -> None:
    """Do a real task on a bundled site, through a real MCP client. It needs no network, model or key.

    Parameters
    ----------
    browser
        The browser's path, or a channel: chrome, chromium, msedge.
    headed
        Show the browser's window.
    """
    from surefoot.cli.demo.walkthrough import run_walkthrough

    with tempfile.TemporaryDirectory(prefix="surefoot-demo-") as folder:
        run(run_walkthrough(Path(folder), browser, headed))
