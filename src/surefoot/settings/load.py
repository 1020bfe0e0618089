"""Gather settings from the caller, the environment and the settings file, in that order of precedence."""

import difflib
import json
import os
import shlex
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from surefoot.errors import InputError
from surefoot.settings.conflicts import conflict
from surefoot.settings.model import NAMES, Settings, credentials, is_path
from surefoot.settings.pydantic_quirks import own_words
from surefoot.settings.values import did_you_mean
from surefoot.storage import home, read_versioned_toml

_PREFIX = "SUREFOOT_"


class _Given(NamedTuple):
    value: Any
    source: str
    """Where the value was written, as the subject of an error message."""


def load_settings(config: Path | None = None, **overrides: Any) -> Settings:
    """The effective settings. An override of None counts as not given, except that `viewport=None` means none."""
    passed = {
        name: _Given(value, f"The setting {name}")
        for name, value in overrides.items()
        if value is not None or name == "viewport" or name not in NAMES
    }
    given = _checked(_from_file(config)) | _checked(_from_environment()) | _checked(passed)
    try:
        settings = Settings(**{name: entry.value for name, entry in given.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        raise _wrong(name, given[name], own_words(problem["msg"])) from None
    _check_credentials(settings)
    return settings


def _checked(layer: dict[str, _Given]) -> dict[str, _Given]:
    """Refuse unknown names, and turn `headed` into `headless` so that the layers can override each other."""
    for name, entry in layer.items():
        if name not in NAMES:
            raise InputError("bad_setting", f"{entry.source} is not known.{did_you_mean(name, NAMES)}", key=name)
    if headed := layer.pop("headed", None):
        headless = not _boolean("headed", headed)
        if "headless" in layer and _boolean("headless", layer["headless"]) != headless:
            raise _wrong("headed", headed, "it contradicts headless. Give only one of them")
        layer["headless"] = _Given(headless, headed.source)
    return layer


def _boolean(name: str, entry: _Given) -> bool:
    try:
        return TypeAdapter(bool).validate_python(entry.value)
    except ValidationError:
        raise _wrong(name, entry, "write true or false") from None


def _wrong(name: str, entry: _Given, cause: str) -> InputError:
    ending = "" if cause.endswith((".", "?")) else "."
    return InputError("bad_setting", f"{entry.source} is wrong: {cause[0].lower()}{cause[1:]}{ending}", key=name)


def _from_file(config: Path | None) -> dict[str, _Given]:
    chosen = config or os.environ.get("SUREFOOT_CONFIG")
    path = Path(chosen).expanduser().absolute() if chosen else home() / "settings.toml"
    if not chosen and not path.exists():
        return {}
    table = read_versioned_toml(path, "settings file")
    layer: dict[str, _Given] = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        entry = _Given(_beside(path, value) if is_path(name, value) else value, f"The key {key} in {path}")
        if name in layer:
            raise _wrong(name, entry, "it is given twice")
        layer[name] = entry
    return layer


def _beside(file: Path, value: Any) -> Any:
    """A relative path in the file starts at the file, because an MCP client picks the working folder at will."""
    if isinstance(value, list):
        return [_beside(file, item) for item in value]
    return file.parent / Path(value).expanduser() if isinstance(value, str) and value else value


def _from_environment() -> dict[str, _Given]:
    layer = {}
    for variable, text in os.environ.items():
        name = variable.removeprefix(_PREFIX).lower()
        # Not every SUREFOOT_ variable is a setting. A near miss is kept, to be refused: it may be a misspelt limit.
        if variable.startswith(_PREFIX) and text.strip() and difflib.get_close_matches(name, NAMES, cutoff=0.93):
            entry = _Given(text.strip(), f"The variable {variable}")
            try:
                layer[name] = entry._replace(value=_split(name, entry.value))
            except (ValueError, RecursionError):
                raise _wrong(name, entry, "a quote or a bracket is not closed") from None
    return layer


def _split(name: str, text: str) -> Any:
    """Take apart the lists whose items may hold commas. The other lists split themselves."""
    if text.startswith('["'):
        return json.loads(text)
    if name == "allow_file":
        return [path for path in text.split(os.pathsep) if path]
    if name == "browser_arg":
        return shlex.split(text)
    return text.splitlines() if name == "cdp_header" else text


def _check_credentials(settings: Settings) -> None:
    if bool(credentials("HTTP")) != bool(settings.http_auth_origin):
        raise conflict(
            "HTTP authentication needs both its credentials (SUREFOOT_HTTP_USERNAME and SUREFOOT_HTTP_PASSWORD) "
            "and the one origin that may have them (--http-auth-origin).",
            "http_auth_origin",
        )
    if settings.proxy and settings.proxy.startswith("socks") and settings.proxy_credentials():
        raise conflict("Chromium cannot sign in to a SOCKS proxy. Use an HTTP proxy, or no credentials.", "proxy")
