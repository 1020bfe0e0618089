"""What a request or its answer may show to whoever reads a card, a plan, a log or a recording.

Secrets and typed passwords are known by their values. The cookies and tokens that a site hands out are not, so they are
recognised by the names that they travel under.
"""

import re
from functools import partial

from surefoot.policy.named_values import in_addresses, in_body
from surefoot.policy.redaction import MASK
from surefoot.policy.secret_names import header_is_issued, is_issued, is_typed_secret
from surefoot.policy.secrets import Secrets
from surefoot.settings import Settings

_USER = re.compile(r"(?<=://)[^/?#@\s]+@")
_DEEPEST = 3
"""A value may be JSON or an address with values of its own."""


class Mask:
    """Only in a `har` can the operator have cookies and tokens kept. Passwords, codes and cards never are."""

    def __init__(self, secrets: Secrets, settings: Settings, *, har: bool = False) -> None:
        self.redact = secrets.redact
        self.typed = secrets.typed
        self._keeps_tokens = har and settings.allow_sensitive_artifacts

    def credential(self, value: str) -> str:
        return self.redact(value) if self._keeps_tokens else MASK

    def header(self, name: str, value: str) -> str:
        if self._is_typed(name, value):
            return MASK
        # Headers such as Referer and Location hold addresses.
        return self.credential(value) if header_is_issued(name) else self.url(value)

    def field(self, name: str, value: str) -> str:
        return MASK if self._is_typed(name, value) else self._value(name, self.redact(value))

    def url(self, url: str) -> str:
        """Also for a text that has addresses in it."""
        return in_addresses(_USER.sub("", self.redact(url)), partial(self._value, in_address=True))

    def body(self, text: str) -> str:
        return self._value("body", self.redact(text))

    def _is_typed(self, name: str, value: str) -> bool:
        return is_typed_secret(name, value) or self.typed.is_value_of(name, value)

    def _value(self, name: str, value: str, depth: int = 0, *, in_address: bool = False) -> str:
        if self._is_typed(name, value) or (not self._keeps_tokens and is_issued(name, value, in_address=in_address)):
            return MASK
        return in_body(value, partial(self._value, depth=depth + 1)) if depth < _DEEPEST else value
