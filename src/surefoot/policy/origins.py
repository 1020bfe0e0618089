"""Which sites may be opened, and sent requests."""

import ipaddress
import re
from collections.abc import Iterable
from typing import NamedTuple

from surefoot.errors import InputError, PolicyError
from surefoot.policy.watch_ports import is_reserved
from surefoot.settings.origins import join_origin, origin_pattern, split_authority

# As browsers read it, not as urllib does: any run of slashes starts the host, and a backslash ends it.
EVERY_SOCKET = "ws{s}?://*:*/*"
_URL = re.compile(r"(?:blob:|filesystem:)?(?:http|ws)(?P<secure>s?):[/\\]*(?P<authority>[^/\\?#]*)", re.I | re.A)
_EMPTY_PAGE = re.compile(r"about:(blank|srcdoc)([?#].*)?", re.IGNORECASE)
_READING = ("GET", "HEAD", "OPTIONS")
_CONTROLS = "".join(map(chr, range(0x21)))


class _Site(NamedTuple):
    scheme: str
    host: str
    port: int


class _Rule(NamedTuple):
    """A pattern. One written without a scheme covers both schemes, and every port unless it names one."""

    scheme: str | None
    host: str
    port: int | None
    subdomains: bool

    def covers(self, site: _Site) -> bool:
        same_host = site.host.endswith(f".{self.host}") if self.subdomains else site.host == self.host
        return same_host and self.scheme in (None, site.scheme) and self.port in (None, site.port)

    @property
    def socket_pattern(self) -> str:
        """The same for WebSockets, as a URL Pattern."""
        scheme = {"http": "ws", "https": "wss", None: "ws{s}?"}[self.scheme]
        host = "*." * self.subdomains + self.host.replace(":", "\\:")
        return f"{scheme}://{host}:{self.port or '*'}/*"


def origin_of(url: str) -> str | None:
    """The URL's origin in its one spelling, or None if it has none. A WebSocket counts as its site's origin."""
    site = _site(url)
    return join_origin(*site) if site else None


def is_loopback(url: str) -> bool:
    """Whether the URL names this machine. No name is looked up: DNS is not ours to trust."""
    site = _site(url)
    if site is None:
        return False
    try:
        return ipaddress.ip_address(site.host.strip("[]")).is_loopback
    except ValueError:
        return site.host.rpartition(".")[2] == "localhost"


def is_watch_page(url: str) -> bool:
    """Whether the URL leads to a watch page's server. That answers to no name but loopback's own."""
    site = _site(url)
    return site is not None and (is_loopback(url) or site.host in ("0.0.0.0", "[::]")) and is_reserved(site.port)


def is_development(url: str, patterns: tuple[str, ...]) -> bool:
    """Whether the caller may go behind this site's pages: it is on this machine, or the operator has named it."""
    site = _site(url) if patterns else None
    return is_loopback(url) or bool(site and any(rule.covers(site) for rule in _rules(patterns).values()))


class OriginPolicy:
    """The operator's allow and deny lists. Deny wins. A URL that cannot be placed is refused, as a watch page is."""

    def __init__(self, allow: Iterable[str] = (), deny: Iterable[str] = ()) -> None:
        self._allow = _rules(allow)
        self._deny = _rules(deny)

    @property
    def active(self) -> bool:
        return bool(self._allow or self._deny)

    def permits(self, url: str) -> bool:
        return self._objection(url) is None and not is_watch_page(url)

    def permits_part(self, method: str, url: str) -> bool:
        """For what a page asks for, other than a document. It may read from an origin that is only not listed."""
        if not self.active or self.permits(url):
            return True
        site = _site(url)
        return method in _READING and site is not None and not self._denies(site) and not is_watch_page(url)

    def socket_rules(self) -> list[tuple[str, bool]]:
        """URL Patterns for WebSockets, each with whether it permits. The first that matches decides."""
        denied = [(rule.socket_pattern, False) for rule in self._deny.values()]
        allowed = [(rule.socket_pattern, True) for rule in self._allow.values()]
        return [*denied, *allowed, (EVERY_SOCKET, not allowed)]

    def check(self, url: str) -> None:
        if is_watch_page(url):
            message = "That is a watch page, which only a person may open. Give them its address."
            raise PolicyError("origin_denied", message, origin=origin_of(url))
        if objection := self._objection(url):
            message = f"{objection} Only the operator can change that."
            raise PolicyError("origin_denied", message, origin=origin_of(url))

    def _denies(self, site: _Site) -> bool:
        return any(rule.covers(site) for rule in self._deny.values())

    def _objection(self, url: str) -> str | None:
        if not self.active or _EMPTY_PAGE.fullmatch(url):
            return None
        site = _site(url)
        if site is None:
            return "Under an origin policy, only valid http and https addresses can be opened."
        if self._denies(site):
            return f"{join_origin(*site)} is blocked by --deny-origin."
        if self._allow and not any(rule.covers(site) for rule in self._allow.values()):
            listed = ", ".join(list(self._allow)[:5]) + (", …" if len(self._allow) > 5 else "")
            return f"{join_origin(*site)} is not allowed by --allow-origin ({listed})."
        return None


def _site(url: str) -> _Site | None:
    match = _URL.match(re.sub(r"[\t\n\r]", "", url.strip(_CONTROLS)))
    if match is None:
        return None
    try:
        host, port = split_authority(match["authority"].rpartition("@")[2])
    except ValueError:
        return None
    scheme, default_port = ("https", 443) if match["secure"] else ("http", 80)
    return _Site(scheme, host, default_port if port is None else port)


def _rules(texts: Iterable[str]) -> dict[str, _Rule]:
    try:
        return {pattern: _rule(pattern) for pattern in map(origin_pattern, texts)}
    except ValueError as error:
        raise InputError("bad_setting", f"{error}.") from None


def _rule(pattern: str) -> _Rule:
    exact = pattern.replace("*.", "")
    site = _site(exact) if "://" in exact else None
    if site:
        return _Rule(*site, subdomains=exact != pattern)
    return _Rule(None, *split_authority(exact), subdomains=exact != pattern)
