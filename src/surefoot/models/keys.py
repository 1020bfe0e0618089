"""API keys, from a key file or the environment. No message here ever holds part of one."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from surefoot.errors import InputError
from surefoot.storage import read_text

_NAMED = re.compile(
    r"""(?:export\s+)?(?P<name>[A-Za-z_]\w*)\s*=\s*(?P<quote>["']?)(?P<key>[^\s"']*)(?P=quote)(?:\s+\#.*)?"""
)
_BARE = re.compile(r"""(?!\w*_KEY=)(?P<quote>["']?)(?P<key>[^\s"'=]+=*)(?P=quote)""", re.IGNORECASE)
_SENDABLE = re.compile(r"[!-~]+")


def find_key(names: Sequence[str], key_file: Path | None, *, one_provider: bool) -> str | None:
    """Give the first key that is set under one of `names`. The file comes first, since it was asked for by name.

    The file holds `NAME=key` lines. A key with no name is taken only when it cannot go to the wrong provider.
    """
    in_file = _read(key_file, names[0] if one_provider else None) if key_file else {}
    for source in (in_file, os.environ):
        for name in names:
            if key := source.get(name, "").strip():
                if not _SENDABLE.fullmatch(key):
                    # An HTTP client would reject it too, and quote it in its error.
                    raise InputError("bad_key", f"{name} holds a space or a character outside ASCII. Copy it again.")
                return key
    return None


def _read(path: Path, bare_name: str | None) -> dict[str, str]:
    stripped = (line.strip() for line in read_text(path, "key file").splitlines())
    lines = {number: line for number, line in enumerate(stripped, start=1) if line and not line.startswith("#")}
    if not lines:
        raise InputError("bad_key_file", f"The key file {path} holds no key. Write one a line, as NAME=key.")
    keys = {}
    for number, line in lines.items():
        if len(lines) == 1 and (bare := _BARE.fullmatch(line)):
            if bare_name is None:
                message = f"The models need different keys, and the one in {path} has no name. Write it as NAME=key."
                raise InputError("bad_key_file", message, line=number)
            keys[bare_name] = bare["key"]
        elif named := _NAMED.fullmatch(line):
            keys[named["name"].upper()] = named["key"]
        else:
            message = f"Line {number} of {path} is not NAME=key. Write one key a line, such as OPENAI_API_KEY=sk-…"
            raise InputError("bad_key_file", message, line=number)
    return keys
