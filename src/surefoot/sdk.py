"""Where a program starts."""

from pathlib import Path
from typing import Any

from surefoot.engine.browser.browser import Browser
from surefoot.render.trace import trace_html
from surefoot.settings import Settings, load_settings


def launch(config: str | Path | None = None, **settings: Any) -> Browser:
    """A browser, to be used in `async with`. It starts when the first tab is opened.

    Keywords are settings, such as `headless=False` or `profile="work"`. They win over `SUREFOOT_*` variables, which
    win over the settings file (`config`, or the user's own).
    """
    return browser_for(load_settings(None if config is None else Path(config), **settings))


def browser_for(settings: Settings) -> Browser:
    """A browser for settings that are loaded already. It gets the trace's writer here, as the engine makes no text."""
    browser = Browser(settings)
    if settings.record_trace:
        browser.host.recorders.start_trace(trace_html)
    return browser
