"""Whole jobs in Django's admin and the Python documentation, using only what the replies show."""

import pytest

from surefoot import check, click, fill, press, select, text, title
from tests.support.django_admin import PASSWORD, USERNAME, serve_django_admin
from tests.support.python_docs import serve_python_docs
from tests.support.site import ref


@pytest.fixture(scope="module")
def django():
    with serve_django_admin() as served:
        yield served


@pytest.fixture
async def admin(django, caller):
    django.reset()
    await caller.open(django.url)
    await caller.do(fill("Username", USERNAME), fill("Password", PASSWORD), click("Log in"), click("Books"))
    return django


async def test_a_record_is_made_with_a_popup_and_the_date_widgets(caller, admin):
    reply = await caller.do(click("Add book"), fill("Title", "Frankenstein"), click("Add another author"))
    later = await caller.call("observe")  # On a busy machine the popup is still pending in the receipt.
    (popup,) = (event.tab for event in (*reply.value.events, *later.value.events) if event.kind == "opened")
    assert "Mary Shelley" in await caller.do(fill("Name", "Mary Shelley"), click("Save"), tab=popup)
    await caller.do(select("Publisher", "Juniper Press"), fill("Published", "2021-05-04"), check("Signed"))
    view = await caller.call("observe")
    await caller.do(click(ref(view, "Choose a Date")), click("15"))
    await caller.do(click("Save"), expect=[text("added successfully")])
    assert admin.query(
        """select author.name, publisher.name, published, signed from library_book
        join library_author author on author.id = author_id join library_publisher publisher on publisher.id = publisher_id
        where title = 'Frankenstein'"""
    ) == [("Mary Shelley", "Juniper Press", "2021-05-15", 1)]


async def test_filter_and_bulk_delete(caller, admin):
    counts = "select count(*), sum(status = 'withdrawn') from library_book"
    [(before, withdrawn)] = admin.query(counts)
    view = await caller.do(click("Withdrawn"))
    everything = next(each.ref for each in view.value.view.controls if each.name.startswith("Select all"))
    await caller.do(check(everything), select("Action", "Delete selected books"), click("Go"), click("Yes, I'm sure"))
    assert admin.query(counts) == [(before - withdrawn, 0)] != [(before, 0)]


async def test_the_documentation_is_searched_read_and_verified(caller):
    async with serve_python_docs() as origin:
        view = await caller.open(f"{origin}/index.html")
        results = await caller.do(
            fill(ref(view, "Quick search"), "lru_cache"), press("Enter"), expect=[text("functools.lru_cache")]
        )
        await caller.do(click(ref(results, "functools.lru_cache")))
        assert "maxsize=128" in await caller.call("read", query="lru_cache default maxsize")
        assert (await caller.call("observe", find="total_ordering")).value.controls
        assert not (await caller.call("verify", checks=[title("functools"), text("memoizing callable")])).is_error
