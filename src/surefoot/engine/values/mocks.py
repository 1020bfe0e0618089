"""An answer that stands in for a server's, and the requests that a pattern matches."""

import re
from dataclasses import dataclass

from surefoot.settings.request_patterns import is_method, split_pattern

_NEVER_ENCODED = re.compile(r"[\w.~/?:=&%-]", re.ASCII)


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
        return split_pattern(self.url)[0]

    @property
    def glob(self) -> str:
        return split_pattern(self.url)[1]

    @property
    def pattern(self) -> str:
        """For whole addresses, in Python and JavaScript alike. The query counts only if the glob has one."""
        glob = self.glob
        start = r"\w+://[^/]*" if glob.startswith("/") else "" if glob.startswith(("http:", "https:")) else "[^?]*"
        anything = ".*" if "?" in glob else "[^?]*"
        parts = (re.sub(r"[\w-]+|.", self._as_sent, part) for part in re.split(r"\*+", glob))
        return f"^{start}{anything.join(parts)}" + ("$" if "?" in glob else r"(\?.*)?$")

    def matches(self, method: str, url: str) -> bool:
        return self.method in (None, method) and re.match(self.pattern, url) is not None

    def _as_sent(self, found: re.Match[str]) -> str:
        """A word or a sign of the glob, in each way that an address may spell it."""
        word = found[0]
        spelled = "".join(_any_of([form for case in self._cases(each) for form in _forms(case)]) for each in word)
        if word.isascii() or not word[0].isalnum() or self.glob.startswith("/"):
            return spelled
        return _any_of([spelled, "xn--" + word.lower().encode("punycode").decode()])  # It may be part of a host.

    def _cases(self, character: str) -> list[str]:
        return [character]


class _WidePattern(Mock):
    def matches(self, method: str, url: str) -> bool:
        return self.method in (None, method) and re.match(self.pattern, url, re.IGNORECASE) is not None

    def _cases(self, character: str) -> list[str]:
        """No flag makes %C3%9C match %C3%BC."""
        return [character] if character.isascii() else sorted({character, character.lower(), character.upper()})


def wide_pattern(text: str) -> Mock:
    """Wider than a mock's, since a pattern that misses lets a write through.

    It matches in any letter case, the address may go on after it, and a method may stand alone.
    """
    return _WidePattern(f"{text} *" if is_method(text) else f"{text}*")


def _forms(text: str) -> list[str]:
    """Regular expressions for a character as it is, and as a browser or a page may encode it."""
    plain = re.sub(r"[\\^$.+?()[\]{}|]", r"\\\g<0>", text)
    if _NEVER_ENCODED.fullmatch(text):
        return [plain]
    encoded = "".join(f"%{byte:02X}" for byte in text.encode(errors="replace"))
    in_either_case = re.sub("[A-F]", lambda digit: f"[{digit[0]}{digit[0].lower()}]", encoded)
    return [plain, in_either_case, *[r"\+"] * (text == " ")]


def _any_of(forms: list[str]) -> str:
    return forms[0] if len(forms) == 1 else f"(?:{'|'.join(forms)})"
