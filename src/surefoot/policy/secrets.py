"""Values that a model can use by alias, on the sites that they belong to, and can never read."""

import os
import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import pyotp

from surefoot.errors import InputError, PolicyError
from surefoot.policy.origins import origin_of
from surefoot.policy.redaction import Redactor
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.settings.origins import exact_origin
from surefoot.settings.values import did_you_mean
from surefoot.storage import read_versioned_toml

_KEYS = ("env", "value", "totp", "origins")
_LONGEST = 8192


@dataclass(frozen=True)
class _Secret:
    origins: tuple[str, ...]
    value: str = field(repr=False)
    totp: pyotp.TOTP | None = field(repr=False)


class Secrets:
    """The operator's secrets file, and what has been typed. It is false when no value is stored."""

    def __init__(self, secrets: Mapping[str, _Secret] | None = None) -> None:
        self._secrets = dict(secrets or {})
        self.typed = TypedSecrets()
        self._redactor = Redactor()
        for alias, secret in self._secrets.items():
            self._redactor.add(alias, secret.value)
            if secret.totp:
                self._redactor.add(alias, secret.totp.secret)

    @classmethod
    def load(cls, path: Path | None) -> Self:
        """Read every value now: one that is not known cannot be redacted, even if it is never used."""
        if path is None:
            return cls()
        secrets = {}
        for alias, entry in read_versioned_toml(path, "secrets file").items():
            try:
                secrets[alias] = _parse(alias, entry)
            except ValueError as error:
                message = f"The entry {alias} in the secrets file {path} is wrong: {error}"
                raise InputError("bad_secrets", message, path=str(path), key=alias) from None
        return cls(secrets)

    def __bool__(self) -> bool:
        return bool(self._redactor)

    @property
    def withholds(self) -> bool:
        return bool(self._redactor or self.typed.of_people)

    @property
    def aliases(self) -> tuple[str, ...]:
        return tuple(self._secrets)

    def reveal(self, alias: str, frame_url: str, top_url: str) -> str:
        """The text to type. The page counts as well as the frame: a stranger could embed the real sign-in form."""
        secret = self._secrets.get(alias)
        if secret is None:
            known = (
                f"Use one of: {', '.join(self._secrets)}."
                if self._secrets
                else "The operator can add it with --secrets."
            )
            raise InputError("unknown_secret", f"There is no secret named {alias!r}. {known}", aliases=self.aliases)
        for place, url in (("the page", top_url), ("the field's frame", frame_url)):
            origin = origin_of(url)
            if origin not in secret.origins:
                raise PolicyError(
                    "secret_origin",
                    f"The secret {alias} is only for {', '.join(secret.origins)}, and {place} is at "
                    f"{origin or 'an address with no origin'}. Only the operator can add an origin.",
                    alias=alias,
                    origin=origin,
                )
        if secret.totp is None:
            return secret.value
        code = secret.totp.now()
        self._redactor.add(alias, code)
        return code

    def hide(self, name: str, value: str) -> None:
        """Redact a value that cannot be filled in, such as a proxy's password."""
        if value.strip():
            self._redactor.add(name, value)

    def is_stored(self, value: str) -> bool:
        return value in self._redactor

    def withhold(self, text: str) -> str:
        """For data. Takes out what the caller must not learn: the stored values, and passwords that a person typed.

        What the caller typed itself stays, so that a program can go on to use what it reads.
        """
        return self.typed.of_people.redact(self._redactor.redact(text))

    def redact(self, text: str) -> str:
        """For what is shown or recorded. Stored values become `[secret:alias]`, and all that was typed `[masked]`."""
        return self.typed.mask(self._redactor.redact(text))


def _parse(alias: str, entry: Any) -> _Secret:
    """Raises ValueError, and never with the value in it."""
    if not isinstance(entry, dict):
        raise ValueError(f"write it as a table: [{alias}], then env or value, and origins.")
    if not re.fullmatch(r"[\w.-]+", alias):
        raise ValueError("an alias has only letters, digits, dots, dashes and underscores.")
    for key in entry:
        if key not in _KEYS:
            raise ValueError(f"the key {key} is not one of {', '.join(_KEYS)}.{did_you_mean(key, _KEYS)}")
    if not isinstance(entry.get("totp", False), bool):
        raise ValueError("totp is true or false. The seed goes in env or value.")
    origins, value = _origins(entry.get("origins")), _value(entry)
    return _Secret(origins, value, _totp(value) if entry.get("totp") else None)


def _origins(written: Any) -> tuple[str, ...]:
    origins = [written] if isinstance(written, str) else written
    if not origins or not isinstance(origins, list) or not all(isinstance(origin, str) for origin in origins):
        raise ValueError('it needs the sites that it is for, as origins = ["https://example.com"].')
    try:
        return tuple(map(exact_origin, origins))
    except ValueError as error:
        raise ValueError(f"in origins, {error}.") from None


def _value(entry: dict[str, Any]) -> str:
    if ("env" in entry) == ("value" in entry):
        raise ValueError("it needs exactly one of env and value.")
    key = "env" if "env" in entry else "value"
    value = entry[key]
    if not isinstance(value, str):
        raise ValueError(f"put quotes around its {key}.")
    if key == "env":
        if value not in os.environ:
            # People put the password itself here by mistake, so only what looks like a variable's name is repeated.
            named = value if re.fullmatch(r"[A-Z][A-Z0-9_]*", value) else "that env names"
            raise ValueError(f"the environment variable {named} is not set.")
        value = os.environ[value]
    if not value.strip() or len(value) > _LONGEST:
        raise ValueError(f"its value must have from 1 to {_LONGEST} characters.")
    return value


def _totp(seed: str) -> pyotp.TOTP:
    # pyotp warns of short seeds, but the site chose this one. Its errors are dropped because they may quote the seed.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        if seed.startswith("otpauth://"):
            generator = pyotp.parse_uri(seed)
        else:  # Sites show seeds in groups, and in either case.
            generator = pyotp.TOTP(re.sub(r"[\s-]", "", seed).upper())
        if isinstance(generator, pyotp.TOTP) and generator.byte_secret():
            return generator
    raise ValueError("a one-time-code seed is base32 (A-Z and 2-7) or an otpauth://totp/ address.")
