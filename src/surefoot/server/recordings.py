"""Telling the operator of recordings. They end with the browser, when only standard error is left to tell."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.recorders import Recorders
from surefoot.render.events import artifact_text


@asynccontextmanager
async def naming_recordings(browser: Browser) -> AsyncIterator[Browser]:
    """Like `async with browser`, and then prints each recording, however the block has ended."""
    try:
        async with browser:
            yield browser
    finally:
        for file in browser.feature(Recorders).files:
            print(f"Saved {artifact_text(file)}", file=sys.stderr)
