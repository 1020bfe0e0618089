"""Where a program starts, and what it can do besides a tab's own calls."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from surefoot.engine.features import print_pdf, saved_state
from surefoot.engine.features.page_code import script
from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.sdk.objects import Browser, Session, Tab, engine_browser, engine_session, engine_tab, public_session
from surefoot.settings import load_settings
from surefoot.storage import Artifact


def launch(config: str | Path | None = None, **settings: Any) -> Browser:
    """A browser, to be used in `async with`. It starts when the first tab is opened.

    Keywords are settings, such as `headless=False` or `profile="work"`. They win over `SUREFOOT_*` variables, which
    win over the settings file (`config`, or the user's own).
    """
    return Browser(load_settings(None if config is None else Path(config), **settings))


async def save_state(session: Session, path: str | Path) -> Artifact:
    """Write the session's cookies and local storage, in Playwright's format, under the output folder."""
    return await saved_state.save_state(engine_browser(session), engine_session(session), path)


async def load_state(browser: Browser, path: str | Path) -> Session:
    """A new session, with the logins that `save_state` wrote to `path` earlier in this run."""
    engine = engine_browser(browser)
    return public_session(engine, await saved_state.load_state(engine, path))


async def save_pdf(tab: Tab, path: str | None = None, options: Collection[str] = ()) -> Artifact:
    """Print the page to a file under the output folder. `options` are a paper size and an orientation."""
    return await print_pdf.save_pdf(engine_tab(tab), path, options)


async def run_script(tab: Tab, source: str, input: Any = None) -> ScriptResult:
    """Run the body of an async function in the top document. It gets `input`, and returns JSON."""
    return await script.run_script(engine_tab(tab), source, input)
