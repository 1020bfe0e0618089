"""Credentials that are not the operator's secrets: the cookies and tokens that a site hands out.

A recording gets passed around, and whoever holds a session's cookie holds the account. Their values are unknown to
us, so they are recognised by the names that they travel under.
"""

import re

from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings

_MASKED = "[masked]"

_NAME = r"[\w.%-]{0,40}(?:pass(?:word|wd|code|phrase)|pwd|secret|token|api[-_]?key|session[-_]?id|signature|assertion)"
_HEADER = re.compile(rf"cookie|authorization|session|[cx]srf|-auth\b|-key\b|{_NAME}", re.IGNORECASE)
_FIELD = re.compile(rf"{_NAME}|[cx]srf|\b(?:pass|otp|pin|cvc|cvv)\b", re.IGNORECASE)
_IN_QUERY = re.compile(rf"((?:^|[?&#])(?:{_NAME}[\w%-]{{0,8}}|code|key|sig|pass|otp)=)[^&#\s]+", re.IGNORECASE)
_IN_JSON = re.compile(rf'("{_NAME}\d?"\s*:\s*")(?:[^"\\]|\\.)+', re.IGNORECASE)
_IN_MULTIPART = re.compile(rf'(; name="{_NAME}\d?"\r\n\r\n)[^\r]+', re.IGNORECASE)
_USER = re.compile(r"(?<=://)[^/?#@\s]+@")


class Mask:
    """Always redacts secrets. Masks credentials too, unless the operator allows sensitive artifacts."""

    def __init__(self, secrets: Secrets, settings: Settings) -> None:
        self.redact = secrets.redact
        self._masking = not settings.allow_sensitive_artifacts

    def credential(self, value: str) -> str:
        return _MASKED if self._masking else self.redact(value)

    def header(self, name: str, value: str) -> str:
        # Headers such as Referer and Location hold addresses.
        return self.credential(value) if _HEADER.search(name) else self.url(value)

    def field(self, name: str, value: str) -> str:
        return self.credential(value) if value and _FIELD.search(name) else self.redact(value)

    def url(self, url: str) -> str:
        return self._masked(_USER.sub("", self.redact(url)), _IN_QUERY)

    def body(self, text: str) -> str:
        """For a form or JSON."""
        text = self.redact(text)
        structured = text.lstrip().startswith(("{", "[", "--"))
        return self._masked(text, *((_IN_JSON, _IN_MULTIPART) if structured else (_IN_QUERY,)))

    def _masked(self, text: str, *patterns: re.Pattern[str]) -> str:
        if self._masking:
            for pattern in patterns:
                text = pattern.sub(rf"\1{_MASKED}", text)
        return text
