"""One spelling for each origin, so that origins can be compared as strings."""

import ipaddress
import re
from urllib.parse import unquote

import idna

_DEFAULT_PORTS = {"http": 80, "https": 443}
_AUTHORITY = re.compile(r"(?P<host>\[[0-9A-Fa-f:.]+\]|[^:\[\]]+)(?::(?P<port>[0-9]*))?")
_PATTERN = re.compile(r"(?:(?P<scheme>[A-Za-z]+)://)?(?P<wild>\*\.)?(?P<authority>[^/\\?#@*\s]+)/?")
_NUMBER = re.compile(r"0x[0-9a-f]*|[0-9]+")


def join_origin(scheme: str, host: str, port: int | None) -> str:
    return f"{scheme}://{host}" if port in (None, _DEFAULT_PORTS[scheme]) else f"{scheme}://{host}:{port}"


def split_authority(authority: str) -> tuple[str, int | None]:
    """The host as a browser spells it, and the port if one is written. Raises ValueError."""
    match = _AUTHORITY.fullmatch(authority)
    if not match:
        raise ValueError("it is not a host with an optional port")
    port = int(match["port"]) if match["port"] else None
    if port is not None and port > 65535:
        raise ValueError("the port is above 65535")
    return _host(match["host"]), port


def origin_pattern(text: str) -> str:
    """Normalise `[scheme://][*.]host[:port]`. Raises ValueError."""
    match = _PATTERN.fullmatch(text.strip())
    try:
        if not match:
            raise ValueError("it takes no path or user name, and * only as the first label")
        scheme = (match["scheme"] or "").lower()
        if scheme and scheme not in _DEFAULT_PORTS:
            raise ValueError("the scheme must be http or https")
        host, port = split_authority(match["authority"])
    except ValueError as error:
        raise ValueError(f"{text!r} is not an origin: {error}. Write https://example.com or *.example.com") from None
    host = (match["wild"] or "") + host
    if scheme:
        return join_origin(scheme, host, port)
    return host if port is None else f"{host}:{port}"


def exact_origin(text: str) -> str:
    """Normalise `scheme://host[:port]`. Credentials are bound to these, so nothing is guessed. Raises ValueError."""
    origin = origin_pattern(text)
    if "*" in origin or "://" not in origin:
        raise ValueError(f"{text!r} is not an exact origin. Write the scheme and the host, as in https://example.com")
    return origin


def _host(written: str) -> str:
    if written.startswith("["):
        address = ipaddress.IPv6Address(written[1:-1])
        return str(address.ipv4_mapped or f"[{address.compressed}]")
    host = unquote(written)
    if not host.isascii():
        # Python's own codec follows the rules of 2003, which send faß.de to another site than browsers do.
        labels = idna.uts46_remap(host, std3_rules=False).split(".")
        host = ".".join(label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels)
    host = host.lower().removesuffix(".")
    if not re.fullmatch(r"[a-z0-9_-]+(\.[a-z0-9_-]+)*", host):
        raise ValueError("the host is not a valid name")
    return _ipv4(host) if _NUMBER.fullmatch(host.rpartition(".")[2]) else host


def _ipv4(host: str) -> str:
    """Browsers read 127.1, 0x7f.0.0.1 and 2130706433 as one address."""
    *leading, last = (_number(part) for part in host.split("."))
    if len(leading) > 3 or any(part > 255 for part in leading) or last >= 256 ** (4 - len(leading)):
        raise ValueError("the host is not a valid address")
    return str(ipaddress.IPv4Address(sum(part << 8 * (3 - index) for index, part in enumerate(leading)) + last))


def _number(part: str) -> int:
    if not _NUMBER.fullmatch(part):
        raise ValueError("the host is not a valid address")
    if part.startswith("0x"):
        return int(part[2:] or "0", 16)
    return int(part, 8 if part.startswith("0") else 10)
