"""Forms made of real widget libraries, judged by the state that each library hands to the server."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from bench.drivers import Driver
from bench.steps import Check, Click, Fill, Pick, Select, Step, Target, Type, button, checkbox, dropdown, field
from bench.suite.task import Site, Task
from tests.support.widgets import serve_widgets


def widget_task(page: str, instruction: str, turns: Sequence[Sequence[Step]], saved: object) -> Task:
    """A task that takes its turns on one page, and presses Save at the end of the last."""

    @asynccontextmanager
    async def site() -> AsyncIterator[Site]:
        async with serve_widgets() as widgets:
            yield Site(await widgets.page(page), lambda: widgets.posts[page])

    async def script(driver: Driver, url: str) -> None:
        await driver.open(url)
        for turn in turns[:-1]:
            await driver.do(*turn)
        await driver.do(*turns[-1], Click(button("Save")), until="Saved")

    return Task(page, f"{instruction} Then save.", site, script, writes=[saved])


TASKS = [
    widget_task(
        "react",
        "Enter Ada, ada@example.com, Norway, size Large and the note 'Ring twice', and subscribe.",
        [
            [
                Fill(field("Name"), "Ada"),
                Fill(field("Email"), "ada@example.com"),
                Select(dropdown("Country"), "Norway"),
                Check(checkbox("Large")),
                Fill(field("Notes"), "Ring twice"),
                Check(checkbox("Subscribe")),
            ]
        ],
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
        [
            [
                Pick(dropdown("Size*"), "Large"),
                Pick(dropdown("Country"), "Norway"),
                Type(field("Month"), "03142030"),
            ]
        ],
        {"size": "Large", "country": "Norway", "date": "2030-03-14"},
    ),
    widget_task(
        "antd",
        "Choose size Medium, Uruguay, and delivery on 14 March 2030.",
        [
            [
                Pick(dropdown("Size"), "Medium"),
                Pick(dropdown("Country"), "Uruguay", search=True),
                Fill(field("Delivery date"), "2030-03-14", submit=True),
            ]
        ],
        {"size": "Medium", "country": "Uruguay", "toppings": [], "date": "2030-03-14"},
    ),
    widget_task(
        "flatpickr",
        "Arrive on 21 March 2030 and depart on 2 April 2030.",
        [
            [Fill(field("Departure"), "2030-04-02", submit=True), Click(field("Arrival"))],
            [Click(Target(".*", "March 21, 2030"))],
        ],
        {"arrival": "2030-03-21", "departure": "2030-04-02"},
    ),
    widget_task(
        "codemirror",
        "Replace the code with: total = 42",
        [[Fill(field("Code"), "total = 42")]],
        {"text": "total = 42"},
    ),
    widget_task(
        "ag-grid",
        "Select order 1742 of the 2,000.",
        [
            [Fill(field("Order Filter Input"), "1742")],
            [Click(checkbox("Press Space to toggle row selection*"))],
        ],
        {"selected": ["Order 1742"], "edits": {}},
    ),
]
