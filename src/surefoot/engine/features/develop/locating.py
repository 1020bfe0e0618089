"""The calls by which Playwright reaches an element."""

from surefoot.engine.act.targets import locate
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.page_facts import LocatorCall


async def calls_to(tab: Tab, target: str) -> list[LocatorCall]:
    async with tab.call() as driver:
        element = (await locate(driver, target)).element
        calls, frame = await driver.on(element).locator(), element.document.frame
        while frame.parent:
            if (outer := frame.parent.document) is None:
                raise DocumentGone
            index = next(index for index, child in outer.children.items() if child == frame.id)
            calls.insert(0, ("frame_locator", await driver.page(outer).frame_selector(index), {}))
            frame = frame.parent
        return tab.scrubbed(calls)
