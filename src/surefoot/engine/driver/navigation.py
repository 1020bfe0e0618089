"""Going to an address, or through the history."""

import asyncio
import re
import time
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urljoin, urlsplit
from urllib.request import url2pathname

from surefoot.cdp.connection import ProtocolError
from surefoot.engine.driver.driver import RESERVE, Driver
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Event
from surefoot.engine.values.steps import Go
from surefoot.errors import BrowserError, InputError, PolicyError
from surefoot.policy.origins import is_loopback

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):(?!\d+(?:[/?#]|$))", re.IGNORECASE)
_CAUSES = (
    ("ERR_NAME_NOT_RESOLVED", "the host name is not known. Check its spelling"),
    ("ERR_CONNECTION_REFUSED", "the connection was refused. Check that the server is running on that port"),
    ("ERR_CERT_", "its certificate is not trusted. The operator can pass --ignore-certificate-errors"),
    ("ERR_SSL_", "it does not speak TLS. Try http://"),
    ("ERR_BLOCKED_BY_CLIENT", "it leads to an address that the operator does not allow"),
    ("ERR_UNSAFE_PORT", "browsers do not connect to that port. Use another"),
    ("ERR_INVALID_AUTH", "it wants a password. The operator can give one with --http-auth-origin"),
    ("ERR_TOO_MANY_REDIRECTS", "it redirects in a loop"),
    ("PROXY|TUNNEL", "the proxy did not carry the request. Check --proxy"),
    ("ERR_INTERNET_DISCONNECTED", "there is no network"),
    ("", "the server gave no usable answer. Try again, or check the address"),
)


def full_url(given: str, base: str, readable: Callable[[str], Path]) -> str:
    """The address that a caller means, if it is one that may be opened. `readable` judges a file's path."""
    # The browser drops these wherever they stand, so they must not hide a scheme from us.
    url = re.sub(r"[\t\r\n]", "", given).strip("".join(map(chr, range(33))))
    if url.startswith(("/", "?", "#")) and base.startswith("http"):
        url = urljoin(base, url)
    elif not _SCHEME.match(url):
        plain = is_loopback(f"http://{url}") or re.match(r"[^/]*:(?!443\b)\d+|[\d.]+(/|$)", url)
        url = f"{'http' if plain else 'https'}://{url}"
    scheme = url.partition(":")[0].lower()
    try:
        parts = urlsplit(url)
        valid = scheme not in ("http", "https") or (parts.hostname and " " not in parts.netloc and parts.port != 0)
    except ValueError:
        valid = False
    if not valid:
        raise InputError("bad_url", f"{quote(given)} is not a URL. Give one such as https://example.com/page.")
    if scheme == "file":
        return readable(url2pathname(parts.path)).as_uri() + (parts.fragment and f"#{parts.fragment}")
    if scheme not in ("http", "https", "data") and url != "about:blank":
        raise PolicyError("scheme_denied", f"{clip(scheme, 30)}: URLs are refused. Give an http or https address.")
    return url


async def visit(driver: Driver, url: str) -> None:
    """Start loading `url`, and wait until it has answered."""
    seconds = min(driver.settings.navigation_timeout, driver.time_left() - RESERVE / 2)
    try:
        async with asyncio.timeout(seconds):
            reply = await driver.race(driver.channel.send("Page.navigate", url=url))
    except TimeoutError:
        _give_up(driver)
        message = f"{clip(url, 200)} did not answer in {seconds:.0f} s. Try again, or check that the server is well."
        raise BrowserError("navigation_timeout", message, url=url) from None
    except ProtocolError as error:
        raise InputError("bad_url", f"{quote(url)} cannot be opened: {error.reason}.") from error
    failure = reply.get("errorText")
    if reply.get("isDownload"):
        driver.main.stop_expecting()
    elif failure and failure not in ("net::ERR_ABORTED", "net::ERR_HTTP_RESPONSE_CODE_FAILURE"):
        raise BrowserError("navigation_failed", f"Cannot open {clip(url, 200)}: {explain(failure)}", error=failure)


def give_up_if_overdue(driver: Driver) -> None:
    """While another page is awaited, the browser holds back every call to this one."""
    overdue = time.monotonic() - driver.main.navigation_began > driver.settings.navigation_timeout
    if driver.main.navigating and overdue and not (driver.dialogs.open or driver.held_writes):
        _give_up(driver)
        driver.report(Event("note", "Stopped waiting for the next page. What was sent to it may have taken effect."))


def _give_up(driver: Driver) -> None:
    driver.channel.send("Page.stopLoading")
    driver.main.stop_expecting()


def explain(failure: str) -> str:
    """A network error's cause and the next step."""
    cause = next(cause for symptom, cause in _CAUSES if re.search(symptom, failure))
    return f"{cause} ({failure.removeprefix('net::')})."


async def _shows_answer_to_write(driver: Driver) -> bool:
    if driver.arrival:
        return driver.arrival.may_write and not driver.ledger.ruling(driver.arrival.method, driver.arrival.url)
    history = await driver.channel.send("Page.getNavigationHistory")  # The page is older than our attachment.
    entry = history["entries"][history["currentIndex"]]
    return bool(entry["transitionType"] == "form_submit" and entry["url"] == entry["userTypedURL"])


async def travel(driver: Driver, go: Go) -> None:
    channel = driver.channel
    if go == "reload":
        if await _shows_answer_to_write(driver):
            message = "This page is the answer to a form or an action, and reloading would send that again."
            raise InputError("resubmits", f"{message} Navigate to a url, or go back and submit on purpose.")
        sent = channel.send("Page.reload")
    else:
        history = await channel.send("Page.getNavigationHistory")
        entries, index = history["entries"], history["currentIndex"] + (1 if go == "forward" else -1)
        if not 0 <= index < len(entries) or (index == 0 and entries[0]["url"] == "about:blank"):
            raise InputError("no_history", f"There is no page to go {go} to. Give a url.")
        if entries[index]["url"].partition("#")[0] in driver.acting_urls:
            raise InputError("resubmits", f"Going {go} would repeat the action that led there. Navigate to a url.")
        sent = channel.send("Page.navigateToHistoryEntry", entryId=entries[index]["id"])
    driver.main.expect_document(1)
    await driver.race(sent)
