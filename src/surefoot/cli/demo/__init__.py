"""`surefoot demo`: a whole task through a real MCP client, on a shop that runs inside this command."""

import tempfile
from pathlib import Path

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.signals_and_exit import run

_NEEDED_TO_START = {"browser", "browser_arg", "launch_timeout"}


def demo(*, options: Options = NO_OPTIONS) -> None:
    """Do a real task on a bundled site, through a real MCP client. It needs no network, model or key.

    It heeds every flag. Of your variables and settings file, it takes only what a browser needs to start.
    """
    from surefoot.cli.demo.walkthrough import run_walkthrough

    given, own = options.given(), options.settings().model_dump(include=_NEEDED_TO_START, exclude_defaults=True)
    chosen = given if given.keys() & {"cdp", "extension"} else own | given
    with tempfile.TemporaryDirectory(prefix="surefoot-demo-") as folder:
        empty = Path(folder, "settings.toml")
        empty.touch()
        run(run_walkthrough({"config": options.config or empty, "output_dir": Path(folder, "output")} | chosen))
