"""Questions to the Python documentation."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bench.drivers import Driver
from bench.steps import Click, Fill, field, link
from bench.suite.task import Site, Task, look_up
from tests.support.python_docs import serve_python_docs


@asynccontextmanager
async def docs() -> AsyncIterator[Site]:
    async with serve_python_docs() as origin:
        yield Site(f"{origin}/index.html", list)


async def search(driver: Driver) -> str:
    await driver.do(Fill(field("Quick search"), "pickle", submit=True), until="Python object serialization")
    await driver.do(Click(link("pickle — Python object serialization")))
    return await look_up(driver, "Protocol version 4 was added", r"version 4 was added in Python (\d\.\d+)")


async def browse(driver: Driver) -> str:
    await driver.do(Click(link("Library Reference")))
    await driver.do(Click(link("Built-in Types")))
    return await look_up(driver, "The default limit is", r"default limit is (\d+) digits")


TASKS = [
    Task(
        "docs-search",
        "Search the site for pickle. In which version of Python was protocol version 4 added?",
        docs,
        search,
        answer="3.4",
    ),
    Task(
        "docs-browse",
        "Under Built-in Types in the library reference: how many digits is the default limit on integer conversion?",
        docs,
        browse,
        answer="4300",
    ),
]
