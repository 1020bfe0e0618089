"""Real widget libraries, judged by the state that each hands to the server."""

import pytest

from surefoot import check, click, drag, fill, press, select
from tests.support.site import ref
from tests.support.widgets import serve_widgets

CODE = """def tree(items):
    for item in items:
        if item[0] == '(':
            print({
                'a': [1, 2],
            })
        else:
            pass

return tree"""
FORM = [fill("Name", "Ada"), select("Country", "Norway"), check("Large"), fill("Notes", "One\nTwo"), check("Subscribe")]
FILLED = {"name": "Ada", "country": "Norway", "size": "Large", "notes": "One\nTwo", "subscribe": True}
JOBS = {
    "react": (FORM, FILLED),
    "vue": ([*FORM, fill("Age", "36")], FILLED | {"age": 36}),
    "mui": (
        [select("Size", "Large"), select("Country", "Norway"), fill("Delivery date", "03/14/2030")],
        {"size": "Large", "country": "Norway", "date": "2030-03-14"},
    ),
    "antd": (
        [select("Size", "Medium"), select("Country", "Uruguay"), select("Toppings", "Olives", "Basil"),
         click("Delivery date"), fill("Delivery date", "2030-03-14"), press("Tab"), click("antd")],
        {"size": "Medium", "country": "Uruguay", "toppings": ["Olives", "Basil"], "date": "2030-03-14"},
    ),
    "select2": (
        [select("Country", "Norway"), select("Toppings", "Basil", "Olives")],
        {"country": "Norway", "toppings": ["Basil", "Olives"]},
    ),
    "flatpickr": (
        [fill("Departure", "2030-04-02"), press("Enter"), select("Arrival", "March 21, 2030")],
        {"arrival": "2030-03-21", "departure": "2030-04-02"},
    ),
    "imask": (
        [fill("Phone", "5551234567"), fill("Card number", "4242424242424242"), fill("Amount", "1234.5")],
        {"phone": "5551234567", "card": "4242424242424242", "amount": 1234.5},
    ),
    "quill": ([fill("Message", "One\nTwo")], {"text": "One\nTwo\n"}),
    "prosemirror": ([fill("Article", "New text")], {"text": "New text"}),
    "codemirror": ([fill("Code", CODE)], {"text": CODE}),
    "monaco": ([fill("Code", CODE)], {"text": CODE}),
    "sortable": (
        [drag("Plan", "Test"), drag("Damson", "Banana")],
        {"steps": ["Build", "Test", "Plan", "Ship"], "fruit": ["Apple", "Damson", "Banana", "Cherry"]},
    ),
    "shoelace": (
        [fill("Name", "Ada"), select("Size", "Large"), fill("Notes", "Hi"), check("Subscribe"),
         check("Express delivery")],
        {"name": "Ada", "size": "Large", "notes": "Hi", "subscribe": True, "express": True},
    ),
    "primereact": (
        [select("Country", "Norway"), select("Toppings", "Basil", "Olives"), check("Row Selected Product 2"),
         click("Add note"), fill("Note text", "Hi"), click("Done")],
        {"country": "Norway", "toppings": ["Basil", "Olives"], "note": "Hi", "products": ["Product 2"]},
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
async def widgets():
    async with serve_widgets() as served:
        yield served


@pytest.mark.parametrize("library", JOBS)
async def test_one_batch_works_the_widgets(caller, widgets, library):
    steps, expected = JOBS[library]
    await caller.open(await widgets.page(library))
    await caller.do(*steps, click("Save"))
    (saved,) = widgets.posts[library]
    assert {key: saved[key] for key in expected} == expected


@pytest.mark.parametrize("library", ["mui", "antd", "select2", "primereact"])
async def test_a_miss_lists_the_real_choices(caller, widgets, library):
    await caller.open(await widgets.page(library))
    reply = await caller.act(select("Country", "Atlantis"))
    assert reply.states == ["failed"]
    assert '"Brazil"' in reply.value.steps[0].message


async def test_a_row_deep_in_a_virtual_grid(caller, widgets):
    view = await caller.open(await widgets.page("ag-grid"))
    found = await caller.call("observe", find="Order 412")
    await caller.do(check(found.value.controls[0].ref), click(ref(view, "Save")))
    assert widgets.posts["ag-grid"][0]["selected"] == ["Order 412"]
