"""Typed extraction in a real browser."""

import datetime
import json

import pydantic
import pytest

from surefoot.errors import SurefootError
from surefoot.render.reading import render_reading

INVOICE = """
<h1>Invoice 17</h1>
<dl><dt>Due date</dt><dd>14. März 2024</dd></dl>
<p><b>Customer:</b> Ada <i>Lovelace</i><br>Type: Retail</p>
<div><div><span>Total</span></div><div class="sum">1.234,50 €</div></div>
<label><input type=checkbox checked> Paid</label>
<label for=m>Email *</label> <input id=m value="ada@example.com">
<table><tr><td>Memo:</td><td></td></tr>
<tr><td>Sent:</td><td><time datetime="2024-03-01">last week</time></td></tr></table>
<label>PIN <input type=password value=4711></label><input type=hidden id=state value=abc>
<table id=lines>
  <thead><tr><th>Item<th>Unit price (€)<th>Shipped</thead>
  <tr><td><a href="/tea">Tea</a><td>1.200<td>01/02/2024
  <tr><td>Cup<td>34,50<td>25/02/2024
  <tr><td>Box<td>–<td>
  <tfoot><tr><td>All<td>1.234,50<td></tfoot>
</table>
<ul><li class=card><h3>Red</h3><span class=price>$5</span>
<li class=card><h3>Blue</h3><span class=price>$7.50</span></ul>
<p id=weight>1.234 kg</p>
<iframe srcdoc="<p>Carrier: Posten</p>"></iframe>
"""


async def test_a_record_is_found_by_its_labels_and_cites_them(show):
    tab = await show(INVOICE)
    types = {"dueDate": "date", "customer": "string", "type": "string", "total": "number", "paid": "boolean"}
    reading = await tab.read(fields={**types, "email": {}, "sent": "date", "memo": "string", "name": "css=h1"})
    assert reading.data == {
        "dueDate": "2024-03-14",
        "customer": "Ada Lovelace",
        "type": "Retail",
        "total": 1234.5,
        "paid": True,
        "email": "ada@example.com",
        "sent": "2024-03-01",
        "name": "Invoice 17",
    }
    total = next(citation for citation in reading.citations if citation.path == ("total",))
    assert total.raw == (await tab.read(target=total.ref)).text == "1.234,50 €"
    assert f'total {total.ref} "1.234,50 €"' in render_reading(reading)
    assert "not found (1), of memo" in render_reading(reading)


async def test_a_pydantic_schema_reads_a_table_by_its_headers(show):
    class Line(pydantic.BaseModel):
        item: str
        unit_price: float | None
        shipped: datetime.date | None

    class Invoice(pydantic.BaseModel):
        customer: str
        lines: list[Line]

    reading = await (await show(INVOICE)).read(fields=Invoice.model_json_schema())
    assert reading.data["lines"] == [
        {"item": "Tea", "unit_price": 1200, "shipped": "2024-02-01"},
        {"item": "Cup", "unit_price": 34.5, "shipped": "2024-02-25"},
        {"item": "Box", "unit_price": None, "shipped": None},
    ]


async def test_lists_by_selector_attributes_and_frames(show):
    tab = await show(INVOICE)
    cards = {"type": "array", "target": "css=.card", "items": {"name": "css=h3", "price": "number"}}
    assert (await tab.read(fields=json.dumps(cards))).data == [
        {"name": "Red", "price": 5},
        {"name": "Blue", "price": 7.5},
    ]
    data = (await tab.read(fields={"names": ["css=h3"], "link": "css=#lines a@href"})).data
    assert data["names"] == ["Red", "Blue"]
    assert data["link"].startswith("http://") and data["link"].endswith("/tea")
    rows = {"type": "array", "target": "css=#lines tr", "items": {"item": "string"}}
    assert (await tab.read(fields=rows)).data[0] == {"item": "Tea"}
    assert (await tab.read(fields=["carrier"])).data == {"carrier": "Posten"}


async def test_what_cannot_be_read_for_sure_is_an_error_that_says_why(show):
    tab = await show(INVOICE)
    for fields, code, reason in [
        ({"price": "css=.price"}, "field_ambiguous", "2 places match"),
        ({"weight": "number"}, "field_ambiguous", "could be 1234 or 1.234"),
        ({"total": "integer"}, "field_unreadable", "not a whole number"),
        ({"total": {"type": "number", "maximum": 9}}, "field_invalid", "maximum of 9"),
        ({"properties": {"total": {}, "tax": {}}, "required": ["tax"]}, "field_missing", "tax is required"),
        ({"colour": "string"}, "field_missing", "None of the fields"),
        ({"pin": "string"}, "field_secret", "never read"),
        ({"state": "css=#state@value"}, "field_secret", "never read"),
        ({"total": "css=p:contains(x)"}, "bad_fields", "not a CSS selector"),
        ({"total": {"type": "money", "target": "Total"}}, "bad_fields", "money"),
        ("{oops", "bad_fields", "not JSON"),
    ]:
        with pytest.raises(SurefootError, match=reason) as error:
            await tab.read(fields=fields)
        assert error.value.code == code
    assert (await tab.read(fields={"weight": {"type": "number", "decimal": "."}})).data == {"weight": 1.234}


async def test_a_long_list_comes_as_whole_json_on_every_page(show):
    tab = await show("<table><tr><th>Id" + "".join(f"<tr><td>{n}" for n in range(90)) + "</table>")
    seen, cursor = [], None
    while cursor or not seen:
        reading = await tab.read(fields=[{"id": "integer"}], cursor=cursor, budget=1000)
        assert len(render_reading(reading).encode()) <= 1000
        seen += json.loads(reading.text.split("\n")[0])
        cursor = reading.cursor
    assert seen == reading.data == [{"id": n} for n in range(90)]


async def test_a_virtual_grid_gives_its_drawn_records_and_counts_the_rest(show):
    tab = await show("<table aria-rowcount=50><tr><th>Id<tr><td><input placeholder=Filter><tr><td>7</table>")
    reading = await tab.read(fields=[{"id": "integer"}])
    assert reading.data == [{"id": 7}]
    assert "not drawn (47)" in render_reading(reading)
