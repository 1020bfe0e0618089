"""A session's logins: saved to a file or a checkpoint, and a new session started from them."""

from pathlib import Path

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import SiteData, refresh
from surefoot.engine.browser.tab import Tab
from surefoot.errors import PolicyError
from surefoot.storage import Artifact


def _saved_files(_: Browser) -> dict[Path, Artifact]:
    """The states that were saved in this run."""
    return {}


async def save_state(browser: Browser, session: Session, path: str | Path) -> Artifact:
    session.policy.check_artifact("Saved state")
    place = session.policy.files.destination(str(path), "a saved state")
    data = await browser.site_data(session)
    session.policy.check_artifact("Saved state")  # One of the session's tabs may have used a secret meanwhile.
    file = browser.feature(_saved_files)[place.path] = place.write(data.as_json())
    return file


async def load_state(browser: Browser, path: str | Path) -> Session:
    place = browser.files.resolve(str(path))
    saved = browser.feature(_saved_files).get(place)
    # Any other file holds logins that the operator never handed over, or that a page has planted by a download.
    if saved is None or not place.is_file() or Artifact.of(place) != saved:
        message = f"{path} is not a state that was saved in this run, or it has changed since."
        raise PolicyError("state_denied", f"{message} The operator can give any file with --storage-state.")
    return await browser.open_session(SiteData.load(place))


async def current_logins(browser: Browser, tab: Tab, earlier: SiteData | None) -> SiteData:
    """`earlier`, brought up to date from one tab. A full export opens a tab, which is too slow for each step."""
    if earlier is None and browser.settings.storage_state:
        return await browser.site_data(tab.session)
    async with tab.call() as driver:
        return await refresh(earlier, driver, tab.session.context_id)
