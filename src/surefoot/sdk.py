"""Where a program starts."""

from pathlib import Path
from typing import Any

from surefoot.engine.browser import Browser
from surefoot.settings import load_settings


def launch(config: str | Path | None = None, **settings: Any) -> Browser:
    """A browser, to be used in `async with`. It starts when the first tab is opened.

    Keywords are settings, such as `headless=False` or `profile="work"`. They win over `SUREFOOT_*` variables, which
    win over the settings file (`config`, or the user's own).
    """
    return Browser(load_settings(None if config is None else Path(config), **settings))
