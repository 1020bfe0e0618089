"""Forms made of real widget libraries, judged by the state that each library hands to the server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bench.drivers import Driver
from bench.steps import Check, Click, Fill, Pick, Rewrite, Select, Target, Type, button, checkbox, dropdown, field
from bench.suite.task import Script, Site, Task
from tests.support.widgets import serve_widgets

SAVE = Click(button("Save"))


def widget_task(page: str, instruction: str, script: Script, saved: object) -> Task:
    @asynccontextmanager
    async def site() -> AsyncIterator[Site]:
        async with serve_widgets() as widgets:
            yield Site(await widgets.page(page), lambda: widgets.posts[page])

    return Task(page, f"{instruction} Then save.", site, script, writes=[saved])


async def react(driver: Driver) -> None:
    await driver.do(
        Fill(field("Name"), "Ada"),
        Fill(field("Email"), "ada@example.com"),
        Select(dropdown("Country"), "Norway"),
        Check(checkbox("Large")),
        Fill(field("Notes"), "Ring twice"),
        Check(checkbox("Subscribe")),
        SAVE,
        until="Saved",
    )


async def mui(driver: Driver) -> None:
    await driver.do(
        Type(field("Month"), "03142030"),
        Pick(dropdown("Country"), "Norway"),
        Pick(dropdown("Size*"), "Large", modal=True),
        SAVE,
        until="Saved",
    )


async def antd(driver: Driver) -> None:
    await driver.do(
        Pick(dropdown("Size"), "Medium", titled=True),
        Pick(dropdown("Country"), "Uruguay", search=True, titled=True),
        Fill(field("Delivery date"), "2030-03-14", submit=True),  # Enter both takes the date and saves the form.
        until="Saved",
    )


async def flatpickr(driver: Driver) -> None:
    await driver.do(Fill(field("Departure"), "2030-04-02", submit=True), Click(field("Arrival")))
    await driver.do(Click(Target(".*", "March 21, 2030")), SAVE, until="Saved")


async def codemirror(driver: Driver) -> None:
    await driver.do(Rewrite(field("Code"), "total = 42"), SAVE, until="Saved")


async def ag_grid(driver: Driver) -> None:
    await driver.do(Fill(field("Order Filter Input"), "1742"), until="Order 1742")
    await driver.do(Click(Target("checkbox", "*row selection*", before="Order 1742"), moving=True), SAVE, until="Saved")


TASKS = [
    widget_task(
        "react",
        "Enter Ada, ada@example.com, Norway, size Large and the note 'Ring twice', and subscribe.",
        react,
        {
            "name": "Ada",
            "email": "ada@example.com",
            "country": "Norway",
            "size": "Large",
            "notes": "Ring twice",
            "subscribe": True,
        },
    ),
    widget_task(
        "mui",
        "Choose size Large, Norway, and delivery on 14 March 2030.",
        mui,
        {"size": "Large", "country": "Norway", "date": "2030-03-14"},
    ),
    widget_task(
        "antd",
        "Choose size Medium, Uruguay, and delivery on 14 March 2030.",
        antd,
        {"size": "Medium", "country": "Uruguay", "toppings": [], "date": "2030-03-14"},
    ),
    widget_task(
        "flatpickr",
        "Arrive on 21 March 2030 and depart on 2 April 2030.",
        flatpickr,
        {"arrival": "2030-03-21", "departure": "2030-04-02"},
    ),
    widget_task("codemirror", "Replace the code with 'total = 42'.", codemirror, {"text": "total = 42"}),
    widget_task("ag-grid", "Select order 1742 of the 2,000.", ag_grid, {"selected": ["Order 1742"], "edits": {}}),
]
