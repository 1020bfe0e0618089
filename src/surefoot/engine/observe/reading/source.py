"""A live document, as reading sees it."""

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from surefoot.engine.driver.driver import FRAME_PATIENCE, Driver
from surefoot.engine.driver.frames import Document
from surefoot.engine.driver.page_api import Region
from surefoot.engine.driver.refs import Element


@dataclass
class Source:
    """A document, or one element of it."""

    driver: Driver
    document: Document
    element: Element | None
    url: str
    title: str
    is_pdf: bool
    redact: Callable[[str], str]
    """Hides the secrets in a text. Cutting or escaping a secret would disguise it, so this comes first."""

    @classmethod
    async def of(cls, driver: Driver, subject: Document | Element, redact: Callable[[str], str]) -> Self:
        document, element = (subject.document, subject) if isinstance(subject, Element) else (subject, None)
        facts = await driver.page(document, patience=FRAME_PATIENCE).address()
        return cls(driver, document, element, facts["url"], facts["title"], facts["type"] == "application/pdf", redact)

    @property
    def whole(self) -> bool:
        """Whether no target was given."""
        return self.element is None

    @property
    def region(self) -> Region:
        return self.driver.region(self.element or self.document)

    async def frame(self, index: int) -> "Source | None":
        """The document in the frame that `frameIndex` numbered, or None while it is not loaded."""
        frame = await self.driver.child(self.document, index)
        if frame is None or frame.document is None or not frame.document.responsive or frame.unreachable:
            return None
        return await Source.of(self.driver, frame.document, self.redact)

    def ref(self, element_id: int) -> str:
        """The ref of the element that `idOf` numbered."""
        return self.driver.refs.name(Element(self.document, element_id))

    async def pdf(self) -> bytes | None:
        """The document's bytes, when it is a PDF."""
        if not self.is_pdf:
            return None
        return base64.b64decode((await self.driver.page(self.document).own_bytes()).partition(",")[2])
