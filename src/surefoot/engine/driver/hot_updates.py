"""A development server's changes to a page that stays loaded."""

import json
import math
import time
from collections.abc import Callable, Iterable
from urllib.parse import urlsplit

from surefoot.cdp.connection import Json
from surefoot.engine.driver.network import Exchange
from surefoot.engine.values import limits

_CODE = ("Script", "Stylesheet", "Document")


class HotUpdates:
    """Vite and Parcel announce one on a socket. Webpack and its kin fetch a file that is named for it."""

    def __init__(self, on_update: Callable[[str], None]) -> None:
        self._on_update = on_update
        self._began: float | None = None

    def hear_frame(self, event: Json) -> None:
        payload = event["response"]["payloadData"]
        if not payload.startswith(('{"type":"update"', '{"type":"full-reload"')):
            return
        try:
            message = json.loads(payload)
            paths = [
                str(each.get("path") or each.get("url") or "")
                for each in message.get("updates") or message.get("assets", ())
            ]
        except (ValueError, TypeError, AttributeError, RecursionError):
            return  # It is the application's own message.
        if paths:
            self._on_update(" ".join(dict.fromkeys(paths)))
        if paths or message["type"] == "full-reload":
            self._began = time.monotonic()

    def hear_request(self, exchange: Exchange) -> None:
        if exchange.type == "Script" and ".hot-update." in exchange.url:
            self._on_update(urlsplit(exchange.url).path)
            self._began = exchange.began

    def under_way(self, exchanges: Iterable[Exchange], patience: float) -> bool:
        began, now = self._began, time.monotonic()
        if began is None:
            return False
        ends = [each.ended or math.inf for each in exchanges if each.began >= began and each.type in _CODE]
        due = max(ends) + limits.HOT_UPDATE_APPLIED_WITHIN if ends else began + limits.HOT_UPDATE_FETCHES_WITHIN
        if now > min(due, began + patience):
            self._began = None
        return self._began is not None
