"""The calls by which Playwright reaches an element."""

from surefoot.engine.act.pointer import outwards
from surefoot.engine.act.targets import locate
from surefoot.engine.browser.tab import Tab
from surefoot.engine.driver.page_facts import LocatorCall


async def calls_to(tab: Tab, target: str) -> list[LocatorCall]:
    async with tab.call() as driver:
        element = (await locate(driver, target)).element
        calls = await driver.on(element).locator()
        async for outer, index in outwards(driver, element.document):
            calls.insert(0, ("frame_locator", await driver.page(outer).frame_selector(index), {}))
        return tab.scrubbed(calls)
