"""Whether anybody has a browser's watch page open."""

from collections.abc import Iterator
from contextlib import contextmanager

from surefoot.engine.browser.browser import Browser


class Watchers:
    def __init__(self, _: Browser) -> None:
        self.present = 0
        self.visits = 0
        """How often the page has been opened."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        self.present += 1
        self.visits += 1
        try:
            yield
        finally:
            self.present -= 1
