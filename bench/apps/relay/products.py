"""The products that a round can be given, started as the other benchmarks start them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bench.drivers import AgentBrowser, DevTools, Driver, Playwright, Surefoot


@dataclass(frozen=True)
class Product:
    driver: type[Driver]
    env: Mapping[str, str] = field(default_factory=dict)
    farewell: str | None = None
    """The tool that ends a browser which would outlive the server."""


_HOUR_MS = str(3_600_000)
"""A model may think for longer than a script ever waits."""

PRODUCTS = {
    product.driver.name: product
    for product in (
        Product(Surefoot),
        Product(Playwright),
        Product(DevTools),
        Product(AgentBrowser, {"AGENT_BROWSER_IDLE_TIMEOUT_MS": _HOUR_MS}, farewell="agent_browser_close"),
    )
}
