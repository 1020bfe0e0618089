"""One driver for each product: how it is started, and how a skilled user of it gets things done."""

from bench.drivers.agent_browser import AgentBrowser, AgentBrowserBatch
from bench.drivers.base import Driver
from bench.drivers.devtools import DevTools
from bench.drivers.playwright import Playwright
from bench.drivers.surefoot import Surefoot, SurefootFind

__all__ = ["AgentBrowser", "AgentBrowserBatch", "DevTools", "Driver", "Playwright", "Surefoot", "SurefootFind"]
