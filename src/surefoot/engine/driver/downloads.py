"""Downloads: from the browser's scratch folder to the output folder, under a safe name."""

import asyncio
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.cdp.connection import CLOSED, Channel, Json
from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.diagnostics import Download
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Event
from surefoot.errors import SurefootError
from surefoot.policy.session import SessionPolicy
from surefoot.storage import Artifact

MOST_DOWNLOADS = 1000
"""For each session, so that a page that downloads in a loop comes to an end."""


@dataclass
class Recipient:
    """The tab that hears of a download, and its session's limits and list."""

    driver: Driver
    policy: SessionPolicy
    downloads: list[Download]
    context_id: str | None


class Downloads:
    def __init__(self, root: Channel, folder: Path | None, recipient_of: Callable[[str], Recipient | None]) -> None:
        """`folder` is where our own browser writes. Someone else's keeps its files, and we take copies."""
        self._root = root
        self._folder = folder
        self._recipient_of = recipient_of
        self._running: dict[str, tuple[Download, Recipient]] = {}
        self._announced: dict[str, int] = {}
        """Each one's size as its server gave it. At the end the browser puts what it got in place of that."""
        self._saving: dict[str, asyncio.Task[None]] = {}
        root.on("Browser.downloadWillBegin", self._on_begin)
        root.on("Browser.downloadProgress", self._on_progress)
        root.on(CLOSED, self._on_closed)

    @property
    def running(self) -> bool:
        return bool(self._running)

    def enable(self, context_id: str | None) -> None:
        if "downloads" not in self._root.connection.transport.lacks:
            self._root.send(
                "Browser.setDownloadBehavior",
                behavior="allowAndName" if self._folder else "default",
                downloadPath=self._folder and str(self._folder),
                browserContextId=context_id,
                eventsEnabled=True,
            )

    async def finish(self) -> None:
        await asyncio.gather(*self._saving.values())

    def _on_begin(self, event: Json) -> None:
        if recipient := self._recipient_of(event["frameId"]):
            download, driver = Download(event["suggestedFilename"], event["url"][:500]), recipient.driver
            self._running[event["guid"]] = download, recipient
            driver.waits.note_download()
            if len(recipient.downloads) >= MOST_DOWNLOADS:
                self._cancel(event["guid"], f"the session has had its {MOST_DOWNLOADS} downloads. Open a new one")
                return
            recipient.downloads.append(download)
            driver.waits.expect(f"download {quote(download.name)}", 2 * driver.settings.settle_timeout, event["guid"])
            driver.waits.release("download")

    def _on_progress(self, event: Json) -> None:
        guid = event["guid"]
        if guid not in self._running or guid in self._saving:
            return
        recipient = self._running[guid][1]
        most = recipient.policy.settings.max_download_mb
        received = int(event.get("receivedBytes", 0))
        whole = self._announced[guid] = max(self._announced.get(guid, 0), int(event.get("totalBytes", 0)), received)
        if whole > most * 2**20:
            self._cancel(guid, f"it is larger than {most:g} MB. The operator can raise --max-download-mb")
        elif event["state"] == "canceled":
            self._fail(guid, "it was interrupted")
        elif event["state"] == "completed" and 0 < received < whole:
            self._fail(guid, f"it was cut short, at {received:,} of {whole:,} bytes. Try again")
        elif event["state"] == "completed":
            source = self._folder / guid if self._folder else Path(event.get("filePath", ""))
            self._saving[guid] = asyncio.create_task(self._save(guid, source))
            self._saving[guid].add_done_callback(lambda _: self._saving.pop(guid))

    def _on_closed(self, _: Json) -> None:
        for guid in self._running.keys() - self._saving.keys():
            self._fail(guid, "the browser went away first")

    def _cancel(self, guid: str, why: str) -> None:
        self._root.send("Browser.cancelDownload", guid=guid, browserContextId=self._running[guid][1].context_id)
        self._fail(guid, why)

    async def _save(self, guid: str, source: Path) -> None:
        download, recipient = self._running[guid]
        try:
            if not source.is_file():
                raise OSError("it is on the browser's machine, out of our reach")
            path = recipient.policy.files.fresh(recipient.policy.secrets.redact(download.name))
            await asyncio.to_thread(_copy, source, path)
            if self._folder:
                source.unlink()
            keep(download, await asyncio.to_thread(Artifact.of, path), recipient.driver, recipient.policy)
        except (OSError, SurefootError) as error:
            self._fail(guid, str(error).rstrip("."))
        else:
            del self._running[guid], self._announced[guid]
            recipient.driver.waits.release(guid)

    def _fail(self, guid: str, why: str) -> None:
        download, recipient = self._running.pop(guid)
        self._announced.pop(guid, None)
        download.state = "failed"
        recipient.driver.report(Event("note", f"The download {quote(download.name)} was not saved: {why}."))
        recipient.driver.waits.release(guid)


def _copy(source: Path, path: Path) -> None:
    try:
        shutil.copyfile(source, path)
    except OSError:  # A part must not pass for the whole.
        path.unlink(missing_ok=True)
        raise


def keep(download: Download, file: Artifact, driver: Driver, policy: SessionPolicy) -> None:
    """Make a saved file one of the session's downloads, and tell the caller."""
    download.state, download.file = "saved", file
    policy.downloaded.append(file.path)
    driver.report(Event("download", download.name, file=file))
