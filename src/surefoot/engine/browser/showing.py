"""Handing a view to the caller, whose later changes are told against it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from surefoot.engine.driver.driver import Driver
from surefoot.engine.features import pdf_viewer, screenshots
from surefoot.engine.observe.search import glance
from surefoot.engine.values.results import View

if TYPE_CHECKING:
    from surefoot.engine.browser.tab import Tab


async def show(tab: Tab, budget: int, find: str | None = None) -> View:
    """The view, with all that has happened to the tab since the caller last heard."""
    view = await present(tab, await glance(tab.driver, budget, find))
    return replace(view, events=tab.driver.take_events())


async def present(tab: Tab, view: View) -> View:
    """Note that a view is being shown, and give a document's first one what its text cannot convey."""
    driver = tab.driver
    if view.dialog:
        return view
    driver.shown = view
    if view.document == driver.introduced:
        return view
    driver.introduced = view.document
    if view.wall == "pdf":
        await save_if_pdf(tab, driver)
    elif view.canvas and tab.session.limits.allows_artifacts:
        return replace(view, image=await screenshots.screenshot(driver))
    return view


async def save_if_pdf(tab: Tab, told: Driver) -> None:
    if await pdf_viewer.save_if_pdf(tab.driver, tab.session.recipient(told)):
        tab.driver.introduced = (await tab.driver.document()).number
