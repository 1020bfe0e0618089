"""Keeps an agent's tabs off the watch page, where it could answer in the person's place.

The origin policy refuses the address, and so does the request gate while it holds requests. Holding them slows every
page, so otherwise a tab that gets there by a link, a redirect or being borrowed is emptied before a call can use it.
"""

from surefoot.engine.driver.driver import Driver
from surefoot.engine.values.results import Event
from surefoot.policy.origins import is_watch_page


def keep_off_watch_pages(driver: Driver) -> None:
    def on_document(_: object) -> None:
        main = driver.main
        if not main.unreachable and is_watch_page(main.url):
            driver.report(Event("note", "The tab was emptied: it was at a watch page, which only a person may open."))
            main.blank_out()

    driver.channel.on("Runtime.executionContextCreated", on_document)
