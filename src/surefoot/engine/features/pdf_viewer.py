"""A PDF that the browser shows in its viewer is saved too, so that it can be read and passed on like a download."""

from urllib.parse import unquote, urlsplit

from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.downloads import Recipient, keep
from surefoot.engine.driver.driver import Driver
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.values.diagnostics import Download
from surefoot.engine.values.results import Event, View
from surefoot.errors import BrowserError
from surefoot.storage import Artifact


async def save_shown_pdf(tab: Tab, view: View) -> View:
    if view.wall == "pdf":
        await save_if_pdf(tab)
    return view


async def save_if_pdf(tab: Tab) -> None:
    if await _save(tab.driver, tab.session.recipient(tab.messenger)):
        tab.driver.shown.introduce((await tab.driver.document()).number)


async def _save(driver: Driver, recipient: Recipient) -> bool:
    """Says whether the tab shows one."""
    source = await Source.of(driver, await driver.document(), str)
    try:
        data = await source.pdf()
    except BrowserError as error:
        if error.code != "page_script":
            raise
        data = b""
    if data is None:
        return False
    if b"%PDF" not in data[:1024]:
        recipient.driver.report(Event("note", "The PDF was not saved: its address does not give it a second time."))
        return True
    stem = unquote(urlsplit(source.url).path.rpartition("/")[2]) if source.url.startswith(("http", "file")) else ""
    download, policy = Download(f"{stem.removesuffix('.pdf') or 'document'}.pdf", source.url), recipient.policy
    path = policy.files.fresh(policy.secrets.redact(download.name))
    path.write_bytes(data)
    recipient.downloads.append(download)
    keep(download, Artifact.of(path), recipient.driver, policy)
    return True
