"""Work in Django's admin, judged by its database. Every task starts by signing in."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from bench.drivers import Driver
from bench.steps import Check, Click, Fill, Pick, Select, Target, button, checkbox, dropdown, field, link
from bench.suite.task import Site, Task, look_up
from tests.support.django_admin import PASSWORD, USERNAME, DjangoAdmin, serve_django_admin

SIGN_IN = f"Sign in as {USERNAME} with the password {PASSWORD}."
RECORDS = """
    select 'author', id, name, born from library_author
    union all select 'publisher', id, name, null from library_publisher
    union all select 'genre', id, name, null from library_genre
    union all select 'user', id, username, null from auth_user
"""
BOOKS = """
    select 'book', book.id, title, author.name, publisher.name,
        (select group_concat(name) from library_book_genres join library_genre genre on genre.id = genre_id
            where book_id = book.id),
        status, copies, published, due, signed
    from library_book book join library_author author on author.id = author_id
        left join library_publisher publisher on publisher.id = publisher_id
"""


@asynccontextmanager
async def library() -> AsyncIterator[Site]:
    """A write is the record as it now stands, or ("deleted", kind, name)."""
    with serve_django_admin() as admin:
        before = _records(admin)

        def writes() -> list[object]:
            after = _records(admin)
            deleted = [("deleted", *record[:2]) for key, record in before.items() if key not in after]
            return [*deleted, *(record for key, record in after.items() if record != before.get(key))]

        yield Site(admin.url, writes)


def _records(admin: DjangoAdmin) -> dict[tuple[str, int], tuple[Any, ...]]:
    return {(kind, key): (kind, *values) for kind, key, *values in admin.query(RECORDS) + admin.query(BOOKS)}


async def sign_in_and_open(driver: Driver, section: str) -> None:
    await driver.do(
        Fill(field("Username"), USERNAME), Fill(field("Password"), PASSWORD), Click(button("Log in"), loads=True)
    )
    await driver.do(Click(link(section)))


async def add_author(driver: Driver) -> None:
    await sign_in_and_open(driver, "Authors")
    await driver.do(Click(link("Add author")))
    await driver.do(
        Fill(field("Name"), "Mary Shelley"),
        Fill(field("Born"), "1797-08-30"),
        Click(button("Save")),
        until="added successfully",
    )


async def add_book(driver: Driver) -> None:
    await sign_in_and_open(driver, "Books")
    await driver.do(Click(link("Add book")))
    await driver.do(
        Fill(field("Title"), "Salt Roads"),
        Select(dropdown("Author"), "Chiara Okafor"),
        Fill(field("Copies"), "3"),
        Fill(field("Published"), "2021-05-04"),
        Check(checkbox("Signed")),
        Select(dropdown("Available genres*|Genres*"), "Travel"),
        Click(button("Choose selected genres")),
        Pick(Target("combobox", "Publisher|"), "Juniper Press", search=True, remote=True),
        Click(button("Save")),
        until="added successfully",
    )


async def add_book_and_author(driver: Driver) -> None:
    await sign_in_and_open(driver, "Books")
    await driver.do(Click(link("Add book")))
    await driver.do(Fill(field("Title"), "Frankenstein"), Click(link("Add another author")))
    await driver.in_popup(Fill(field("Name"), "Mary Shelley"), Click(button("Save")))
    await driver.do(Click(button("Save")), until="added successfully")


async def edit_book(driver: Driver) -> None:
    await sign_in_and_open(driver, "Books")
    await driver.do(Fill(field("Search*"), "Silent Tower", submit=True))
    await driver.do(Click(link("The Silent Tower")))
    await driver.do(
        Select(dropdown("Status"), "On Loan"),
        Fill(field("Copies"), "12"),
        Click(button("Save")),
        until="changed successfully",
    )


async def delete_withdrawn(driver: Driver) -> None:
    await sign_in_and_open(driver, "Books")
    await driver.do(Click(link("Withdrawn")))
    await driver.do(
        Check(checkbox("Select all objects on this page*")),
        Select(dropdown("Action*"), "Delete selected books"),
        Click(button("Go"), loads=True),
    )
    await driver.do(Click(button("Yes, I’m sure")), until="Successfully deleted")


async def count_loans(driver: Driver) -> str:
    await sign_in_and_open(driver, "Books")
    await driver.do(Click(link("On Loan")))
    return await look_up(driver, "results", r"(\d+) results")


WITHDRAWN = ["The Amber Orchard", "The Distant Forest", "The Frozen Road", "The Last Island"]

TASKS = [
    Task(
        "admin-author",
        f"{SIGN_IN} Add the author Mary Shelley, born on 30 August 1797.",
        library,
        add_author,
        writes=[("author", "Mary Shelley", "1797-08-30")],
    ),
    Task(
        "admin-book",
        f"{SIGN_IN} Add 3 signed copies of the travel book Salt Roads by Chiara Okafor, "
        "published by Juniper Press on 4 May 2021.",
        library,
        add_book,
        writes=[
            ("book", "Salt Roads", "Chiara Okafor", "Juniper Press", "Travel", "available", 3, "2021-05-04", None, 1)
        ],
    ),
    Task(
        "admin-popup",
        f"{SIGN_IN} Add the book Frankenstein by Mary Shelley, who is not yet among the authors.",
        library,
        add_book_and_author,
        writes=[
            ("author", "Mary Shelley", None),
            ("book", "Frankenstein", "Mary Shelley", None, None, "available", 1, None, None, 0),
        ],
    ),
    Task(
        "admin-edit",
        f"{SIGN_IN} Mark The Silent Tower as on loan, with 12 copies.",
        library,
        edit_book,
        writes=[
            (
                "book",
                "The Silent Tower",
                "Chiara Okafor",
                "Juniper House",
                "Science",
                "on_loan",
                12,
                "2018-11-07",
                None,
                0,
            )
        ],
    ),
    Task(
        "admin-delete",
        f"{SIGN_IN} Delete every withdrawn book.",
        library,
        delete_withdrawn,
        writes=[("deleted", "book", title) for title in WITHDRAWN],
    ),
    Task("admin-count", f"{SIGN_IN} How many books are on loan?", library, count_loans, answer="23"),
]
