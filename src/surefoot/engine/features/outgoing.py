"""What can be told of a request that is held before it leaves the browser, and has no role yet."""

from surefoot.cdp.connection import Json
from surefoot.engine.browser.browser import Browser
from surefoot.engine.values.addresses import get_acts
from surefoot.engine.values.writes import READING_METHODS


def may_write(browser: Browser, event: Json) -> bool:
    """Whether the ledger may come to call it a write."""
    method, url, frame = event["request"]["method"], event["request"]["url"], event.get("frameId", "")
    if browser.ledger.ruling(method, url, event["request"].get("postData", "")):
        return False
    if method != "GET" or "redirectedRequestId" in event:
        return method not in READING_METHODS
    tab, kind = browser.tab_holding(frame), event["resourceType"]
    return tab.driver.network.acts(url, kind, frame) if tab else kind == "Document" and get_acts(url)
