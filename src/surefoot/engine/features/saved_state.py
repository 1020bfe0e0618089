"""Saving a session's logins to a file, and starting a new session from one."""

from pathlib import Path

from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.site_data import SiteData
from surefoot.errors import PolicyError
from surefoot.storage import Artifact, write_atomic


async def save_state(session: Session, path: str | Path) -> Artifact:
    """Write the session's cookies and local storage, in Playwright's format, under the output folder."""
    session.limits.check_artifact("Saved state")
    place = session.limits.files.writable(str(path))
    write_atomic(place, (await session.site_data()).as_json())
    file = Artifact.of(place)
    session.host.saved_states[place] = file
    return file


async def load_state(browser: Browser, path: str | Path) -> Session:
    """A new session, with the logins that `save_state` wrote to `path` earlier in this run."""
    place = browser.host.files.resolve(str(path))
    saved = browser.host.saved_states.get(place)
    # Any other file holds logins that the operator never handed over, or that a page has planted by a download.
    if saved is None or not place.is_file() or Artifact.of(place) != saved:
        message = f"{path} is not a state that was saved in this run, or it has changed since."
        raise PolicyError("state_denied", f"{message} The operator can give any file with --storage-state.")
    return await browser.host.open_session(SiteData.load(place))
