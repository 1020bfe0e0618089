"""The products that a round can be given, started as the other benchmarks start them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.drivers import AgentBrowser, DevTools, Driver, Playwright, Surefoot


@dataclass(frozen=True)
class Product:
    driver: type[Driver]
    options: Sequence[str]
    env: Callable[[Path], Mapping[str, str]] = lambda _: {}
    """Given the folder that it works in."""
    farewell: str | None = None
    """The tool that ends a browser which would outlive the server."""


def _agent_browser_env(folder: Path) -> dict[str, str]:
    """It saves pictures in the home folder, and a model may think for longer than a script ever waits."""
    return {"HOME": str(folder), "AGENT_BROWSER_IDLE_TIMEOUT_MS": str(60 * 60 * 1000)}


PRODUCTS = {
    product.driver.name: product
    for product in (
        *(Product(driver, driver.task_options) for driver in (Surefoot, Playwright, DevTools)),
        # It keeps its default tools. The list of all of them would take much of a model's context.
        Product(AgentBrowser, (), _agent_browser_env, farewell="agent_browser_close"),
    )
}
