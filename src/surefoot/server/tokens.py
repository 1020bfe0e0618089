"""The file that names each HTTP client and its bearer token."""

import re
from pathlib import Path

from surefoot.errors import InputError
from surefoot.storage import read_versioned_toml


def read_tokens(path: Path) -> dict[str, str]:
    """Each client's name and token, from lines such as `ada = "…"`. No error quotes a token."""

    def wrong(cause: str) -> InputError:
        return InputError("bad_tokens", f"The tokens file {path} {cause}", path=str(path))

    table = read_versioned_toml(path, "tokens file")
    if not table:
        raise wrong('is empty. Write a line for each client: name = "token".')
    for name, token in table.items():
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
            raise wrong("has a name that is not up to 40 letters, digits and dashes. Each names a folder.")
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]{16,}", token):
            raise wrong(f"gives {name} a token that is not 16 or more ASCII characters, in quotes, with no space.")
    if len(set(table.values())) < len(table) or len({name.lower() for name in table}) < len(table):
        raise wrong("repeats a name or a token. Each client needs its own.")
    return table
