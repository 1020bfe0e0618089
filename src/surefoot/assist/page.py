"""A tab as a model is shown it."""

import re

from surefoot.engine.act.targets import locate
from surefoot.engine.browser.tab import Tab
from surefoot.engine.observe.reading import full_text
from surefoot.engine.observe.reading.live_source import PageSource
from surefoot.engine.observe.view import look
from surefoot.engine.values.results import View

_REF = re.compile(r"\be\d+ ")


async def page_text(tab: Tab, target: str | None = None) -> str:
    """All that the page says, or the part that `target` names, without secrets."""
    async with tab.call() as driver:
        subject = (await locate(driver, target)).element if target else await driver.document()
        return await full_text(await PageSource.of(driver, subject, tab.session.limits.secrets.redact))


async def glance(tab: Tab, budget: int) -> View:
    """A view that the caller is not shown, so that its next list of changes still starts from the last one that was."""
    async with tab.call() as driver:
        return tab.scrubbed(await look(driver, budget))


def without_refs(text: str) -> str:
    """A page that is loaded again has new refs, and is the same page."""
    return _REF.sub("", text)
