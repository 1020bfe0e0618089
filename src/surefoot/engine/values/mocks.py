"""An answer that stands in for a server's."""

import re
from dataclasses import dataclass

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

    @property
    def pattern(self) -> str:
        """For whole addresses, in Python and JavaScript alike. The query counts only if the glob has one."""
        glob = self.glob
        start = r"\w+://[^/]*" if glob.startswith("/") else "" if glob.startswith(("http:", "https:")) else "[^?]*"
        anything = ".*" if "?" in glob else "[^?]*"
        parts = (re.sub(r"[\\^$.+?()[\]{}|]", r"\\\g<0>", part) for part in re.split(r"\*+", glob))
        return f"^{start}{anything.join(parts)}" + ("$" if "?" in glob else r"(\?.*)?$")

    def matches(self, method: str, url: str) -> bool:
        return self.method in (None, method) and re.match(self.pattern, url) is not None
