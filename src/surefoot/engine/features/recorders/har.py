"""Recorded traffic as HAR 1.2, without secrets and, unless the operator opts in, without credentials."""

import asyncio
import base64
import hashlib
import json
import mimetypes
import re
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from urllib.parse import parse_qsl, quote, urljoin, urlsplit

from surefoot.cdp.connection import Json
from surefoot.engine.features.recorders import bodies
from surefoot.engine.features.recorders.credentials import Mask
from surefoot.engine.features.recorders.traffic import MOST_TRANSFERS, Traffic, Transfer, Visit
from surefoot.errors import PolicyError
from surefoot.settings import Settings
from surefoot.storage import Artifact, write_atomic

_PROTOCOLS = {"h2": "HTTP/2", "h3": "HTTP/3"}


async def write_har(traffic: Traffic, path: Path, settings: Settings) -> Artifact:
    await traffic.gather_bodies()
    return await asyncio.to_thread(_Har(traffic, path, settings).write)


class _Har:
    def __init__(self, traffic: Traffic, path: Path, settings: Settings) -> None:
        self._traffic = traffic
        self._path = path
        self._full = settings.har_mode == "full"
        self._bodies = settings.har_bodies
        self._mask = Mask(traffic.browser.secrets, settings, har=True)

    def write(self) -> Artifact:
        traffic = self._traffic
        log: Json = {"version": "1.2", "creator": {"name": "Surefoot", "version": version("surefoot")}}
        if self._full:
            name, _, release = traffic.product.partition("/")
            log |= {"browser": {"name": name, "version": release}, "pages": list(map(self._page, traffic.visits))}
        log["entries"] = list(map(self._entry, traffic.transfers))
        if traffic.left_out:
            log["comment"] = f"{traffic.left_out} requests after the first {MOST_TRANSFERS} are left out."
        write_atomic(self._path, json.dumps({"log": log}, ensure_ascii=False, indent=1))
        return Artifact.of(self._path)

    def _page(self, visit: Visit) -> Json:
        began = visit.sent["timestamp"]
        return {
            "id": visit.id,
            "startedDateTime": _date(visit.sent),
            "title": self._mask.url(visit.sent["request"]["url"]),
            "pageTimings": {"onContentLoad": _between(began, visit.parsed), "onLoad": _between(began, visit.loaded)},
        }

    def _entry(self, transfer: Transfer) -> Json:
        response = transfer.response or {}
        timings = _timings(transfer)
        total = round(sum(each for name, each in timings.items() if each > 0 and name != "ssl"), 3)
        entry = {
            "startedDateTime": _date(transfer.sent),
            "time": total,
            "request": self._request(transfer),
            "response": self._response(transfer),
            "cache": {},
            "timings": timings if self._full else {"send": 0, "wait": total, "receive": 0},
        }
        details = {
            "pageref": transfer.visit and transfer.visit.id,
            "serverIPAddress": response.get("remoteIPAddress", "").strip("[]"),
            "connection": str(response.get("connectionId") or ""),
            "_resourceType": transfer.sent.get("type", "").lower(),
        }
        return entry | {name: value for name, value in details.items() if value and self._full}

    def _request(self, transfer: Transfer) -> Json:
        request = transfer.sent["request"]
        headers = _headers(request, transfer.wire.requests, transfer.hop)
        # A browser leaves characters in addresses that a strict reader of URIs refuses.
        url = quote(self._mask.url(request["url"]), safe=":/?#@!$&'()*+,;=%~", errors="replace")
        url = re.sub(r"^(\w+://)%5B([\da-f:.]+)%5D", r"\1[\2]", re.sub(r"%(?![\dA-Fa-f]{2})", "%25", url))
        cookies = [pair for name, value in headers if name.lower() == "cookie" for pair in value.split(";")]
        text = request.get("postData")
        result = {
            "method": request["method"],
            "url": url,
            "httpVersion": _protocol(transfer),
            "cookies": self._cookies(cookies),
            "headers": self._listed(headers),
            "queryString": [{"name": n, "value": v} for n, v in parse_qsl(urlsplit(url).query, keep_blank_values=True)],
            "headersSize": -1,
            "bodySize": len(text.encode(errors="replace")) if text else -1 if request.get("hasPostData") else 0,
        }
        if request.get("hasPostData"):
            result["postData"] = {"mimeType": self._mask.redact(_header(headers, "content-type"))}
            if text is not None and self._bodies != "omit":
                result["postData"]["text"] = self._mask.body(text)
        return result

    def _response(self, transfer: Transfer) -> Json:
        response, end = transfer.response or {}, transfer.end or {}
        headers = _headers(response, transfer.wire.responses, transfer.hop)
        location = _header(headers, "location")
        mime = self._mask.redact(_header(headers, "content-type") or response.get("mimeType") or "x-unknown")
        result = {
            "status": response.get("status", 0),
            "statusText": self._mask.redact(response.get("statusText", "")),
            "httpVersion": _protocol(transfer),
            "cookies": self._cookies([v.partition(";")[0] for name, v in headers if name.lower() == "set-cookie"]),
            "headers": self._listed(headers),
            "content": {"size": transfer.size, "mimeType": mime} | self._content(transfer),
            "redirectURL": location and self._mask.url(_absolute(transfer.sent["request"]["url"], location)),
            "headersSize": -1,
            "bodySize": -1,
        }
        if self._full and "encodedDataLength" in end:
            result["_transferSize"] = end["encodedDataLength"]
        if not transfer.response and not end:
            result["comment"] = "It was never answered."
        return result | ({"_error": end["errorText"]} if "errorText" in end else {})

    def _content(self, transfer: Transfer) -> Json:
        if self._bodies == "omit":
            return {}
        content = bodies.content_of(transfer.body) if transfer.body else None
        if content is None:
            return {"comment": "The body was not kept."} if transfer.size else {}
        try:
            content = bodies.without_secrets(content, transfer.policy)
        except PolicyError:
            return {"comment": "The body is left out: it is not text, and could hold a secret."}
        mime = (transfer.response or {}).get("mimeType", "")
        if isinstance(content, str) and mime.endswith("json"):
            content = self._mask.body(content)
        if self._bodies == "attach":
            data = content.encode(errors="replace") if isinstance(content, str) else content
            name = f"{self._path.stem}-bodies/{hashlib.sha256(data).hexdigest()}{mimetypes.guess_extension(mime) or ''}"
            write_atomic(self._traffic.browser.files.writable(name), data)
            return {"_file": name}
        if isinstance(content, str):
            return {"text": content}
        return {"text": base64.b64encode(content).decode(), "encoding": "base64"}

    def _listed(self, headers: list[tuple[str, str]]) -> list[Json]:
        return [{"name": self._mask.redact(name), "value": self._mask.header(name, value)} for name, value in headers]

    def _cookies(self, cookies: list[str]) -> list[Json]:
        pairs = (cookie.strip().partition("=") for cookie in cookies if self._full)
        return [{"name": self._mask.redact(name), "value": self._mask.credential(value)} for name, _, value in pairs]


def _headers(message: Json, on_the_wire: list[Json], hop: int | None) -> list[tuple[str, str]]:
    source = on_the_wire[hop] if hop is not None and hop < len(on_the_wire) else message
    return [(name, line) for name, value in source.get("headers", {}).items() for line in value.split("\n")]


def _header(headers: list[tuple[str, str]], wanted: str) -> str:
    return next((value for name, value in headers if name.lower() == wanted), "")


def _absolute(base: str, location: str) -> str:
    try:
        return urljoin(base, location)
    except ValueError:
        return location


def _protocol(transfer: Transfer) -> str:
    name: str = (transfer.response or {}).get("protocol", "")
    return _PROTOCOLS.get(name, name.upper())


def _date(sent: Json) -> str:
    return datetime.fromtimestamp(sent["wallTime"], UTC).isoformat(timespec="milliseconds")


def _between(start: float, end: float | None) -> float:
    return -1 if end is None else round(max(0, end - start) * 1000, 3)


def _timings(transfer: Transfer) -> dict[str, float]:
    """Milliseconds for each phase, and -1 for one that did not take place."""
    began, ended = transfer.sent["timestamp"], (transfer.end or {}).get("timestamp")
    marks = (transfer.response or {}).get("timing")
    if not marks:
        return {"send": 0, "wait": max(0, _between(began, ended)), "receive": 0}

    def phase(name: str) -> float:
        return -1 if marks[f"{name}Start"] < 0 else round(max(0, marks[f"{name}End"] - marks[f"{name}Start"]), 3)

    first = next((marks[name] for name in ("dnsStart", "connectStart", "sendStart") if marks[name] >= 0), 0)
    return {
        "blocked": _between(began, marks["requestTime"] + first / 1000),
        "dns": phase("dns"),
        "connect": phase("connect"),
        "ssl": phase("ssl"),
        "send": max(0, phase("send")),
        "wait": round(max(0, marks["receiveHeadersEnd"] - max(0, marks["sendEnd"])), 3),
        "receive": max(0, _between(marks["requestTime"] + marks["receiveHeadersEnd"] / 1000, ended)),
    }
