"""Go through the named values of an address or a body, and replace some while the rest stays as it was written."""

import json
import re
from collections.abc import Callable
from urllib.parse import quote, unquote_plus

Swap = Callable[[str, str], str]
"""Is given a name and its decoded value, and gives the value that is to stand there."""

_IN_QUERY = re.compile(r"""(?<=[?&#])([\w.%\[\]+$:@-]{1,200})=([^&#\s"<>]*[^&#\s"<>.,;:)'])""")
_FORM = re.compile(r"""[^=&?\s{\["<][^=&?\s"]{0,200}=""")
_IN_FORM = re.compile(r"(?:^|(?<=&))([^=&\s]+)=([^&\r\n]+)", re.MULTILINE)
_JSON = re.compile(r'\s*\d*[\[{]|[^{<]{0,40}\{\s*"')
_JSON_TOKEN = re.compile(r'"([^"\\]*(?:\\.[^"\\]*)*)(?:"|\\?\Z)(\s*:)?|-?\d[\d.eE+-]*|[{}\[\]]', re.DOTALL)
_PART = re.compile(r'(.*?; name="([^"]*)".*?\r\n\r\n)(.*)', re.DOTALL | re.IGNORECASE)


def in_addresses(text: str, swap: Swap) -> str:
    """The queries and fragments of any addresses in a text."""
    return _in_pairs(_IN_QUERY, text, swap)


def in_body(text: str, swap: Swap) -> str:
    """A form, in parts or not, or JSON. It may have been cut short."""
    if text.startswith("--") and "\r\n" in text:
        return _in_parts(text, swap)
    if _JSON.match(text):
        return _in_json(text, swap)
    return _in_pairs(_IN_FORM if _FORM.match(text) else _IN_QUERY, text, swap)


def pairs_in(url: str, body: str) -> list[tuple[str, str]]:
    """All that a request carries, with what is nested in a value, as JSON in a form's field is."""
    pairs = [("body", body)]

    def keep(name: str, value: str) -> str:
        pairs.append((name, value))
        return value

    in_addresses(url, keep)
    in_body(body, keep)
    for _, value in pairs[1:]:
        in_body(value, keep)
    return pairs


def _in_pairs(pattern: re.Pattern[str], text: str, swap: Swap) -> str:
    def replace(pair: re.Match[str]) -> str:
        new = swap(unquote_plus(pair[1]), value := unquote_plus(pair[2]))
        return pair[0] if new == value else f"{pair[1]}={quote(new, safe='[]:/?=', errors='replace')}"

    return pattern.sub(replace, text)


def _in_parts(text: str, swap: Swap) -> str:
    def replace(part: str) -> str:
        found = _PART.match(part)
        return found[1] + swap(found[2], found[3]) if found else part

    boundary = "\r\n" + text.partition("\r\n")[0]
    return boundary.join(map(replace, text.split(boundary)))


def _in_json(text: str, swap: Swap) -> str:
    keys = [""]

    def replace(token: re.Match[str]) -> str:
        if token[0] in "{[":
            keys.append("")
        elif token[0] in "}]":
            del keys[max(1, len(keys) - 1) :]
        elif token[2]:
            keys[-1] = _decoded(token[1])
        else:
            value = token[0] if token[1] is None else _decoded(token[1])
            new = swap(".".join(filter(None, keys[-4:])), value)
            return token[0] if new == value else json.dumps(new, ensure_ascii=False)
        return token[0]

    return _JSON_TOKEN.sub(replace, text)


def _decoded(string: str) -> str:
    try:
        return str(json.loads(f'"{string}"', strict=False))
    except ValueError:  # It was cut short inside an escape.
        return string
