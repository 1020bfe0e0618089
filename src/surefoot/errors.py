"""Every error that Surefoot raises on purpose."""

from typing import Any


class SurefootError(Exception):
    """A failure that the caller can act on.

    The message names the cause and the next step. Programs branch on `code` and read `data`, never the message.
    """

    def __init__(self, code: str, message: str, **data: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.data = data

    def __str__(self) -> str:
        return self.message


class InputError(SurefootError):
    """An argument, a setting or a file is wrong. Nothing was done."""


class PolicyError(SurefootError):
    """The operator's limits forbid this. Nothing was done."""


class BrowserError(SurefootError):
    """The browser could not be started or reached, or it could not do what was asked."""


class ModelError(SurefootError):
    """A model could not be reached, or gave nothing usable."""
