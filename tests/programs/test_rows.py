"""`row` and `within` on steps, and `rows()`."""

import json

import pytest
from aiohttp import web

from surefoot import check, click, fill, select
from tests.support.site import ref

KEYS = ["INV-2", "INV-20", "INV-20-A", "v2.1", "bo@example.com", "Credit for INV-7", "INV-7", "Ada Lovell", "Ada Byron"]
LAYOUTS = {
    "table": ("<table><tr><th>Key<th>Sum<th>{}</table>", "<tr><td>{0}<td>12<td>{1}"),
    "list": ("<ul>{}</ul>", "<li><b>{0}</b> owes 12 {1}"),
    "cards": (
        "<div>{}</div>",
        "<div class=card><h3>{0}</h3><p><i>Sum</i> 12</p><p><i>Due</i> now</p><div>{1}</div></div>",
    ),
    "grid": (
        "<div role=grid>{}</div>",
        "<div role=row><span role=gridcell>{0}</span><span role=gridcell>{1}</span></div>",
    ),
}


def listing(layout, keys=KEYS):
    outer, row = LAYOUTS[layout]
    buttons = "<button onclick=\"hit('{0}')\">Delete</button> <button>Edit</button>"
    return outer.format("".join(row.format(key, buttons.format(key)) for key in keys))


@pytest.fixture
def hasty(caller, monkeypatch):
    """A refusal need not be waited for."""
    monkeypatch.setitem(vars(caller.workspace.settings), "target_timeout", 0.01)


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_a_row_is_matched_by_a_whole_key_and_never_by_a_part(caller, site, layout, hasty):
    await caller.open(site.page(f"<nav><a href=/a>INV-2</a> <a href=/b>INV-20</a></nav>{listing(layout)}"))
    wanted = {"INV-2": "INV-2", "inv-20": "INV-20", "INV-7": "INV-7", "Lovell": "Ada Lovell"}
    await caller.do(*(click("Delete", row=row) for row in wanted))
    for part in ("INV", "20", "v2", "bo", "example.com", "Love"):
        assert (await caller.act(click("Delete", row=part))).value.steps[0].code == "no_row", part
    both = await caller.act(click("Delete", row="Ada"))
    assert both.value.steps[0].code == "ambiguous_row" and "Ada Lovell" in both and "Ada Byron" in both
    assert site.hits == list(wanted.values())


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_the_only_row_is_one_too_but_not_by_the_text_around_it(caller, site, layout, hasty):
    await caller.open(site.page(f"<div><p>Nothing for INV-9</p>{listing(layout, ['INV-1'])}</div>"))
    assert (await caller.act(click("Delete", row="INV-9"))).states == ["refused"]
    await caller.do(click("Delete", row="INV-1"))
    assert site.hits == ["INV-1"]


async def test_a_row_that_lacks_the_target_does_not_borrow_one(caller, site, hasty):
    rows = "<li><b>Ada</b> paid <a href=/a>Open</a><li><b>Bo</b> owes <button onclick=hit('bo')>Delete</button>"
    group = f"<li><h3>March</h3><button onclick=hit('all')>Delete</button><ul>{rows}</ul>"
    view = await caller.open(site.page(f"<ul>{group}</ul>"))
    lacking = await caller.act(click("Delete", row="Ada"))
    assert lacking.states == ["refused"] and 'link "Open"' in lacking
    assert (await caller.act(click(ref(view, "Delete", 1), row="Ada"))).value.steps[0].code == "not_in_scope"
    assert site.hits == []


async def test_a_role_or_a_column_is_enough_in_a_row(caller, site):
    cells = "<td><input type=checkbox name=c{0}><td>{0}<td><input aria-label='How many' name=q{0}><td><select name=s{0}><option>a<option>b</select>"
    table = "<table><tr><th><th>Item<th>Qty<th>Size" + "".join(f"<tr>{cells.format(name)}" for name in ("Rope", "Tent"))
    await caller.open(site.page(f"<form action=/hit method=post>{table}</table><button>Save</button></form>"))
    steps = check(row="Tent"), fill("Qty", "3", row="Tent"), select(None, "b", role="combobox", row={"Item": "Rope"})
    await caller.do(*steps, click("Save"))
    assert site.hits == ["qRope=&sRope=b&cTent=on&qTent=3&sTent=a"]


@pytest.mark.parametrize(
    "part",
    ["<section><h2>{0}</h2>{1}</section>", "<h2>{0}</h2><p>{1}</p>", "<fieldset><legend>{0}</legend>{1}</fieldset>"],
)
async def test_within_means_the_section_and_not_the_link_to_it(caller, site, part):
    parts = (part.format(name, f"<button onclick=\"hit('{name}')\">Save</button>") for name in ("Billing", "Shipping"))
    await caller.open(site.page(f"<a href=#s>Shipping</a> <a href=#b>Billing</a>{''.join(parts)}"))
    await caller.do(click("Save", within="Shipping"), click(role="button", within="Billing"))
    assert site.hits == ["Shipping", "Billing"]


async def test_a_row_is_found_in_a_frame_and_two_frames_are_two_rows(caller, site, hasty):
    frames = "".join(
        f"<iframe src={site.page(listing('table', keys))}></iframe>" for keys in (["A1", "B1"], ["B1", "C1"])
    )
    await caller.open(site.page(frames))
    await caller.do(click("Delete", row="C1"))
    assert (await caller.act(click("Delete", row="B1"))).value.steps[0].code == "ambiguous_row"
    assert site.hits == ["C1"]


async def test_a_row_that_could_be_any_is_a_mistake(caller, site):
    await caller.open(site.page(listing("table", ["A1"])))
    for row in ("", " ", {}, {"Key": ""}, ["A1"]):
        assert "a row " in await caller.act({"op": "click", "target": "Delete", "row": row})
    assert site.hits == []


async def rows_of(program, url, call="rows()"):
    reply = await program(f"open({url!r})\n{call}")
    assert not reply.is_error, reply
    return reply.value.value


async def test_a_table_gives_its_records_and_nothing_around_them(program, site):
    html = """<nav><ul><li><a href=/a>Home</a> x<li><a href=/b>Help</a> y</ul></nav><table>
      <thead><tr><th><input type=checkbox><th>Name ▲<th>Sum<th>Sum<th>Paid</thead>
      <tr><td colspan=5>March<tr><td><input type=checkbox><td>Ada<br>Oslo<td><s>9</s> 7<td><input value=3><td><img alt=Yes>
      <tfoot><tr><td><td>Total<td>7<td>3<td></table>"""
    assert await rows_of(program, site.page(html)) == [
        {"Name": "Ada\nOslo", "Sum": "~~9~~ 7", "Sum 4": "3", "Paid": "Yes", "group": "March"}
    ]
    assert await rows_of(program, site.page(html.partition("<tr><td colspan")[0] + "</table>")) == []


async def test_a_header_that_stands_apart_still_names_the_columns(program, site):
    split = "<div><div><table><tr><th>Name<th>Sum</table></div><div><table><tr><td>Ada<td>1<tr><td>Bo<td>2</table></div></div>"
    line = "<div class={0} style=display:flex><p style=width:90px>{1}</p><p>{2}</p></div>"
    boxes = f"<div>{line.format('head', 'Name', 'Sum')}{line.format('r', 'Ada', 1)}{line.format('r', 'Bo', 2)}</div>"
    for html in (split, boxes):
        assert await rows_of(program, site.page(html)) == [{"Name": "Ada", "Sum": "1"}, {"Name": "Bo", "Sum": "2"}]


async def test_a_list_gives_each_items_title_text_and_link(program, site):
    items = "".join(f"<div class=item><a href=/{n}>Bug {n}</a><div>by Ada</div></div>" for n in range(3))
    rows = await rows_of(program, site.page(f"<h1>Bugs</h1><div>{items}</div>"))
    assert rows[2] == {"title": "Bug 2", "text": "Bug 2 | by Ada", "url": site.url("/2")} and len(rows) == 3


VIRTUAL = """<div id=box style="height:200px;overflow:auto"><div id=inner style="height:6000px;position:relative"></div></div>
<script>const pool = Array.from({length: 9}, () => inner.appendChild(document.createElement('div')));
(box.onscroll = () => pool.forEach((row, k) => { const n = Math.floor(box.scrollTop / 30) + k;
  row.style = `position:absolute;height:30px;top:${n * 30}px`; row.hidden = n > 199;
  row.innerHTML = `<b>${n % 50 < 20 ? 'Same' : 'Item-' + n}</b> <button onclick=hit(${n})>Pick</button>` }))()</script>"""


async def test_a_virtual_list_is_whole_and_its_rows_can_be_acted_on(program, site):
    rows = await rows_of(
        program, site.page(VIRTUAL), "all = rows()\nclick('Pick', row=all[180])\nclick('Pick', row='Item-21')\nall"
    )
    assert [row["title"] for row in rows] == [f"{'Same' if n % 50 < 20 else f'Item-{n}'} Pick" for n in range(200)]
    assert site.hits == ["180", "21"]


async def test_a_list_that_loads_as_one_scrolls_is_whole(program, site):
    site.route("/more", lambda request: web.json_response([int(request.query["at"]) + n for n in range(30)]))
    html = """<ul id=list></ul><p id=end>…</p><script>new IntersectionObserver(async ([seen]) => {
      if (!seen.isIntersecting || list.children.length > 100) return;
      for (const n of await (await fetch('/more?delay=50&at=' + list.children.length)).json())
        list.insertAdjacentHTML('beforeend', `<li style=height:50px>Item ${n}`) }).observe(end)</script>"""
    assert [row["text"] for row in await rows_of(program, site.page(html))] == [f"Item {n}" for n in range(120)]


async def test_a_record_holds_through_our_own_edit_but_not_through_another_change(program, site, hasty):
    row = "<tr><td>{0}<td><input value={1}><td>Open<td><button onclick=\"hit('{1}'); this.parentNode.previousSibling.innerText = 'Shut'\">Save</button>"
    url = site.page(f"<table><tr><th>#<th>Name<th>State<th>{row.format(1, 'Ada')}{row.format(2, 'Bo')}</table>")
    reply = await program(
        f"open({url!r})\nr = rows()[1]\nfill('Name', 'Bob', row=r)\nclick('Save', row=r)\nclick('Save', row=r)"
    )
    assert (reply.value.problem.line, reply.value.problem.code) == (5, "no_row") and "2 | Bob | Shut" in reply
    assert site.hits == ["Bo"]


async def test_steps_in_rows_are_saved_and_can_be_written_by_hand(caller, site):
    url = site.page(listing("list"))
    await caller.open(url)
    await caller.do(click("Delete", row="INV-20"))
    await caller.call("recipe", action="save", path="in-row", vars={"key": "INV-20"})
    steps = [{"op": "navigate", "url": url}, {"op": "click", "target": "Delete", "row": "{{key}}"}]
    by_hand = caller.workspace.browser.files.writable("by-hand.json")
    by_hand.write_text(json.dumps({"version": 1, "variables": {"key": None}, "steps": steps}))
    for path in ("in-row", "by-hand"):
        assert not (await caller.call("recipe", action="replay", path=path, vars={"key": "INV-2"})).is_error
    assert site.hits == ["INV-20", "INV-2", "INV-2"]


async def test_a_card_with_lines_and_an_avatar_is_one_record_and_can_be_given_back(program, site):
    card = """<div class=item><div class=main><div class=line><a href=/i{0}>Issue {0}</a> <a href=/l>bug</a></div>
      <div class=line><a href=/i{0}>#{0}</a> <button onclick=hit({0})>Close</button></div></div>
      <a href=/u{0}><img width=20 height=20 alt="User {0}"></a></div>"""
    url = site.page(f"<nav>http 127 1</nav><div>{''.join(map(card.format, range(4)))}</div>")
    reply = await program(f"open({url!r}); row = rows()[2]; click('Close', row=row); row['text']")
    assert reply.value.value.endswith("User 2") and site.hits == ["2"]


async def test_a_click_on_a_rows_name_is_for_its_link_and_a_check_for_its_box(caller, site):
    row = "<tr><td><input type=checkbox aria-label={0} onclick=hit('box')><td><a href=#{0} onclick=hit('link')>{0}</a>"
    await caller.open(
        site.page(f"<h2 onclick=hit('head')>Stores</h2><table>{row.format('shop')}{row.format('old')}</table>")
    )
    steps = [{"op": "click", "target": "shop"}, {"op": "check", "target": "shop"}]
    await caller.do(*steps, {"op": "click", "target": "Stores", "role": "heading"})
    assert site.hits == ["link", "box", "head"]
