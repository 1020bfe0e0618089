"""Settings, their defaults and choices, and the environment variables."""

import os
import re
from unittest import mock

import surefoot
from tests.compatibility.surface import parser, source

CHOICES = {
    "dialogs": "ask accept dismiss",
    "har_mode": "full minimal",
    "har_bodies": "omit embed attach",
    "device": "iphone-15 iphone-se ipad pixel-7 android-tablet",
    "permission": """accelerometer ambient-light-sensor background-sync camera clipboard-read clipboard-write geolocation
        gyroscope local-fonts magnetometer microphone midi midi-sysex notifications payment-handler storage-access""",
}
"""The values that the manual gives. Add to it when the manual does."""

VARIABLE = r"SUREFOOT_[A-Z_]+|[A-Z_]+_(API_KEY|BASE_URL)|CODEX_HOME|CLAUDE_CONFIG_DIR"
SOCKS = {"proxy": "socks5://127.0.0.1:1080"}
CREDENTIALS = {"HTTP_USERNAME": {}, "HTTP_PASSWORD": {}, "PROXY_USERNAME": SOCKS, "PROXY_PASSWORD": SOCKS}
"""The source puts these names together. With the given settings, a refusal shows that the variable was read."""


async def facts(_):
    for argument in parser.arguments(parser.root()["mcp"]):
        for name in [flag.removeprefix("--").replace("-", "_") for flag in argument.names]:
            if _taken(**{name: None}) and name != "config":  # None counts as not given, but only for a known name.
                yield name, "is a setting"
                if default := re.search(r"Default: (.+)\.$", argument.parameter.help):
                    yield name, f"defaults to {default[1]}"
                if _is_read(f"SUREFOOT_{name.upper()}", '["unclosed'):
                    yield f"SUREFOOT_{name.upper()}", "is a variable"
    for name, choices in CHOICES.items():
        for choice in choices.split():
            if _taken(**{name: choice}, record_har=True):
                yield name, f"can be {choice}"
    for name, settings in CREDENTIALS.items():
        if _is_read(f"SUREFOOT_{name}", "ada", **settings):
            yield f"SUREFOOT_{name}", "is a variable"
    for text in source.strings():
        if re.fullmatch(VARIABLE, text):
            yield text, "is a variable"


def _is_read(variable, wrong_value, **settings):
    with mock.patch.dict(os.environ, {variable: wrong_value}):
        refused = not _taken(**settings)
    return refused and _taken(**settings)


def _taken(**settings):
    try:
        surefoot.launch(**settings)  # No browser starts before a tab is opened.
    except surefoot.InputError:
        return False
    return True
