"""What reading needs from the engine."""

from typing import Protocol

from surefoot.engine.driver.page_api import Region


class Source(Protocol):
    """A document, or one element of it."""

    @property
    def url(self) -> str: ...

    @property
    def title(self) -> str: ...

    @property
    def whole(self) -> bool:
        """Whether no target was given."""

    @property
    def region(self) -> Region: ...

    async def frame(self, index: int) -> "Source | None":
        """The document in the frame that `frameIndex` numbered, or None while it is not loaded."""

    def ref(self, element_id: int) -> str:
        """The ref of the element that `idOf` numbered."""

    async def pdf(self) -> bytes | None:
        """The document's bytes, when it is a PDF."""

    def redact(self, text: str) -> str:
        """Hide the secrets in `text`. Cutting or escaping a secret would disguise it, so this comes first."""
