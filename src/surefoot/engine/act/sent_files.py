"""Files for a browser that cannot read ours: one on another machine, in a container, or of another user."""

import asyncio
import base64
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.frames import Document, DocumentGone
from surefoot.engine.driver.page_facts import ProbedFile
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal

MOST_SENT_MB = 50
_PIECE = 2**20
_COMPARED = 1024
_COARSEST_FILE_TIME = 2000


class Upload(NamedTuple):
    paths: list[Path]
    types: list[str]
    """As the browser tells them from their names."""
    by_path: bool
    """Whether the browser finds these very files at these paths. If not, it must be sent their bytes."""

    @property
    def names(self) -> list[str]:
        return list(map(str, self.paths))


async def prepare(driver: Driver, document: Document, paths: Sequence[Path]) -> Upload:
    """No address tells where a browser runs, and it takes any path without complaint. So it is asked what it sees."""
    names = list(map(str, paths))
    if (probe := await driver.handle_to(document, "fileProbe")) is None:
        raise DocumentGone
    await driver.race(document.channel.send("DOM.setFileInputFiles", files=names, objectId=probe))
    seen = await driver.page(document).probed_files(_COMPARED)
    by_path = all(_is_same(path, file) for path, file in zip(paths, seen, strict=True))
    if not by_path and sum(path.stat().st_size for path in paths) > MOST_SENT_MB * 2**20:
        largest = max(paths, key=lambda path: path.stat().st_size)
        raise Refusal(
            "bad_value",
            f"The browser cannot read {quote(largest.name)} where it is, and at most {MOST_SENT_MB} MB can be sent to "
            "it. Use a browser on this machine, or share the folder with it under the same path.",
        )
    return Upload(list(paths), [file["type"] for file in seen], by_path)


def _is_same(path: Path, seen: ProbedFile) -> bool:
    try:
        with path.open("rb") as file:
            facts, start = path.stat(), list(file.read(_COMPARED))
    except OSError as error:
        raise Refusal("bad_value", f"{quote(path.name)} cannot be read: {error.strerror}.") from error
    as_old = abs(seen["lastModified"] - facts.st_mtime * 1000) < _COARSEST_FILE_TIME
    return as_old and seen["size"] == facts.st_size and seen["start"] == start


async def send_bytes(driver: Driver, document: Document, upload: Upload) -> None:
    """To our world in the document, from which `giveFiles` or `dropFiles` takes them."""
    page = driver.page(document)
    await page.forget_files()
    for index, (path, kind) in enumerate(zip(upload.paths, upload.types, strict=True)):
        facts = {"name": path.name, "type": kind, "lastModified": int(path.stat().st_mtime * 1000)}
        content = await asyncio.to_thread(path.read_bytes)
        for start in range(0, len(content) or 1, _PIECE):
            await page.receive_piece(index, facts, base64.b64encode(content[start : start + _PIECE]).decode())
