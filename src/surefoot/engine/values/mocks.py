"""An answer that stands in for a server's."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

_METHOD = re.compile(r"([A-Za-z]+) +(\S+)")


@dataclass(frozen=True, slots=True)
class Mock:
    url: str
    """A glob, optionally after a method. One that begins with a slash is matched from the start of the path."""
    status: int | None = None
    body: str | None = None
    ms: int = 0
    times: int | None = None
    abort: bool = False

    @property
    def answers(self) -> bool:
        """Otherwise it fails the request, or only makes the real answer late."""
        return not self.abort and (self.status is not None or self.body is not None)

    @property
    def method(self) -> str | None:
        return found[1].upper() if (found := _METHOD.fullmatch(self.url)) else None

    @property
    def glob(self) -> str:
        return found[2] if (found := _METHOD.fullmatch(self.url)) else self.url

    def matches(self, method: str, url: str) -> bool:
        """The query counts only if the glob has one."""
        parts = urlsplit(url)
        address = f"{parts.scheme}://{parts.netloc}" * (not self.glob.startswith("/")) + parts.path
        address += f"?{parts.query}" * ("?" in self.glob)
        glob = self.glob if self.glob.startswith(("/", "http:", "https:")) else f"*{self.glob}"
        return self.method in (None, method) and fnmatchcase(address, re.sub(r"[\[?]", r"[\g<0>]", glob))
