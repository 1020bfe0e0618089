"""Names that a model can use, and text that keeps its meaning."""

import pytest

from surefoot import check, click, fill, select, text
from tests.support.site import ref
from tests.support.widgets import serve_widgets

SEND = "<button onclick=hit(f.value)>Send</button>"


async def test_a_label_that_holds_a_link_still_names_its_field(caller, site):
    await caller.open(site.page(f"<label for=f>Code <a href=/lost>Lost it?</a></label><input id=f>{SEND}"))
    await caller.do(fill("Code", "7"), click("Send"))
    assert site.hits == ["7"]


async def test_the_op_narrows_a_name_and_true_twins_stay_ambiguous(caller, site):
    html = """<input id=f aria-label=Login><button onclick=hit(f.value)>Login</button>
      <li role=menuitem><button onclick=hit('wrapped')>Export</button></li><button>Copy</button><a href=/c>Copy</a>"""
    await caller.open(site.page(html))
    await caller.do(fill("Login", "ada"), click("Login"), click("Export"))
    assert site.hits == ["ada", "wrapped"]
    assert (await caller.act(click("Copy"))).value.steps[0].code == "ambiguous"


async def test_a_name_is_said_once_unless_it_is_meant_twice(caller, site):
    html = """<style>[data-text]::before { content: attr(data-text); visibility: hidden }</style>
      <button><span data-text=Code>Code</span></button><button><svg><title>Browse</title></svg> Browse</button>
      <button><b>Bora</b> Bora</button><button>Cancan</button>"""
    assert [each.name for each in (await caller.open(site.page(html))).value.controls] == [
        "Code",
        "Browse",
        "Bora Bora",
        "Cancan",
    ]


TABLE = """<table><tr><th><input type=checkbox><th>Invoice<th>Status""" + "".join(
    f"<tr><td><input type=checkbox name=ids onchange=hit({n})><td>INV-{n}<td><select onchange=hit({n}+value)><option>Open<option>Paid</select>"
    for n in (2, 20)
)


async def test_a_field_in_a_table_is_named_by_its_row_and_column(caller, site):
    view = await caller.open(site.page(TABLE))
    assert [each.name for each in view.value.controls][:3] == ["all rows", "INV-2", "INV-2: Status"]
    await caller.do(check("INV-20"), select("INV-2: Status", "Paid"))
    assert site.hits == ["20", "2Paid"]


async def test_a_menu_that_has_just_opened_is_shown_first(caller, site):
    links = "".join(f"<p><a href=/{n}>Record {n}</a>" for n in range(9))
    menu = "<ul id=m hidden style='position:absolute;top:40px;background:#fff'><li><a href=/d>Duplicate</a></ul>"
    await caller.open(site.page(f"<button onclick='m.hidden = false'>More</button>{links}{menu}"))
    assert (await caller.do(click("More"))).value.view.controls[0].name == "Duplicate"


@pytest.mark.parametrize(("step", "offered"), [(click("Sumbit"), "Submit"), (fill("Who", "x"), "Your name")])
async def test_a_name_that_matches_nothing_gets_near_matches(caller, site, step, offered):
    await caller.open(site.page("<input aria-label='Your name'><button>Cancel</button><button>Submit</button>"))
    assert [each.name for each in (await caller.act(step)).value.steps[0].candidates] == [offered]


@pytest.mark.parametrize("library", ["codemirror", "monaco"])
async def test_a_code_editors_lines_keep_their_numbers_and_blanks(caller, library):
    async with serve_widgets() as widgets:
        await caller.open(await widgets.page(library))
        await caller.do(fill("Code", "if a:\n    b()\n\n\nc()"))
        assert '"Code"\n1| if a:\n2|     b()\n3|\n4|\n5| c()\n' in await caller.call("observe")
        assert "if a:\n    b()\n\n\nc()" in await caller.call("read")


async def test_a_list_and_a_calendar_are_closed_and_their_dialog_is_not(caller, site):
    html = """<dialog id=d><input id=f aria-label=Day onfocus="cal.hidden = false"><button onclick=hit(f.value)>Send</button>
      <div id=cal hidden style="position:fixed;width:200px;height:90px;background:#fff">March</div></dialog>
      <script>d.showModal(); f.blur(); cal.hidden = true; onmousedown = (e) => cal.hidden = e.target != f</script>"""
    await caller.open(site.page(html))
    reply = await caller.do(fill("Day", "2031-03-14"))
    assert reply.value.view.modal is not None and "March" not in await caller.call("observe")


async def test_the_parts_of_a_date_are_filled_one_by_one(caller):
    async with serve_widgets() as widgets:
        await caller.open(await widgets.page("mui"))
        await caller.do(fill("Year", "2030"), fill("Month", "3"), fill("Day", "14"), click("Save"))
        assert widgets.posts["mui"][0]["date"] == "2030-03-14"


async def test_a_table_has_no_repeated_header_and_no_sizing_row(caller, site):
    html = """<table><thead><tr><th>Item<th>Sum</thead><tr style="height:0"><td style="padding:0"><td style="padding:0">
      <tr><td>Mug<td>2<tr><td><td>5<tfoot><tr><th>Item<th>Sum<tr><td>Total<td>7</table>"""
    await caller.open(site.page(html))
    (table,) = (await caller.call("read", format="tables")).value.tables
    assert table.rows == (("Mug", "2"), ("", "5"), ("Total", "7"))


@pytest.mark.parametrize(
    ("order", "said"),
    [("{links}<h2>Help</h2>", "controls, and text under"), ("<h2>Help</h2>{links}", "controls under")],
)
async def test_controls_are_counted_under_their_own_heading_alone(caller, site, order, said):
    links = "<p><a href=/x>A record with a long name</a>" * 200
    assert f'200 {said} "Help"' in await caller.open(
        site.page("<p style='height:2000px'>Top</p>" + order.format(links=links))
    )


MEANT = """<dl><dt>Price<dd>$24<sup>95</sup><dt>Offer<dd><s>$30</s> $19<span style="font-size:9px;vertical-align:top">99</span>
  <dt>Count<dd>10<sup>3</sup></dl><p>H<sub>2</sub>O on the 1<sup>st</sup></p>
  <table><tr><th>Name<th>Codes<tr><td><del>Old</del> New<td>12<br>34</table>"""


async def test_raised_lowered_and_struck_text_and_a_cells_lines_keep_their_meaning(caller, site):
    replies = [await caller.open(site.page(MEANT))]
    replies += [await caller.call("read", format=form) for form in ("markdown", "text")]
    for reply in replies:
        assert all(each in reply for each in ("$24⁹⁵", "~~$30~~ $19⁹⁹", "10³", "H₂O on the 1st", "~~Old~~ New"))
        assert "12\\n34" in reply or "12<br>34" in reply
    assert (await caller.call("read", format="tables")).value.tables[0].rows == (("~~Old~~ New", "12\n34"),)
    assert (await caller.call("read", fields={"price": "number", "offer": "number"})).value.data == {
        "price": 24.95,
        "offer": 19.99,
    }
    assert (await caller.call("read", fields={"count": "number"})).is_error
    assert not (await caller.call("verify", checks=[text("H2O"), text("Old New"), text("12 34")])).is_error


async def test_ticking_a_task_strikes_it_and_keeps_its_ref(caller, site):
    html = "<style>:checked + span { text-decoration: line-through }</style><label><input type=checkbox onchange=hit(checked)><span>Milk</span></label>"
    box = ref(await caller.open(site.page(html)), "Milk")
    await caller.do(click(box), click(box))
    assert site.hits == ["true", "false"]


async def test_a_dropdown_with_a_menus_role_keeps_its_ref_and_is_opened(caller, site):
    html = """<div role=menu aria-haspopup=true aria-expanded=false tabindex=0 style="cursor:pointer;width:9em"
      onclick="m.hidden = !m.hidden; ariaExpanded = String(!m.hidden)">Milestone
      <div id=m hidden><a role=menuitem onclick=hit('v2')>v2</a> <a role=menuitem onclick=hit('v3')>v3</a></div></div>"""
    view = await caller.open(site.page(html))
    await caller.do(select(ref(view, "Milestone"), "v3"))
    assert site.hits == ["v3"]


async def test_one_control_that_is_drawn_as_two_is_shown_once(caller, site):
    html = """<div style=cursor:pointer><a href=/rooms>Rooms</a></div>
      <div style=cursor:pointer>Ada <a href=/ada>Profile</a></div>
      <p style=position:relative><input type=checkbox aria-label=Minor style=position:absolute;opacity:0;margin:0
      ><span class=tick style=display:inline-block;width:14px;height:14px onclick=0></span>"""
    shown = [(each.role, each.name) for each in (await caller.open(site.page(html))).value.controls]
    assert [role for role, _ in shown] == ["link", "button", "link", "checkbox"], shown


async def test_a_rows_header_names_its_fields_and_the_op_picks_one(caller, site):
    html = """<table><tr><th>city<td><select onchange=hit(value)><option><option>md5</select><td><input id=f></table>"""
    await caller.open(site.page(html + SEND))
    await caller.do(select("city", "md5"), fill("city", "Porto"), click("Send"))
    assert site.hits == ["md5", "Porto"]


async def test_a_menu_at_the_pointer_is_first_in_a_pages_first_view(caller, site):
    html = """<a href=/a>Home</a><p oncontextmenu="m.hidden = false; return false" style=width:4em>Row</p><a href=/b>Help</a>
      <div id=m hidden style=position:absolute;top:50px;left:50px;background:white><a href=/edit>Edit</a></div>"""
    await caller.call("navigate", url=site.page(html), find="Row")
    await caller.do(click("Row", button="right"))
    assert (await caller.call("observe")).value.controls[0].name == "Edit"


async def test_a_query_among_links_gives_the_links_that_match(caller, site):
    links = "".join(f"<a href=/issues/{n}>{n}</a> " for n in range(30))
    await caller.open(site.page(f"{links}<a href=/users/6>Bob Lindquist</a>"))
    reply = await caller.call("read", format="links", query="Bob Lindquist", budget=500)
    assert "/users/6" in reply
    assert "/issues/" not in reply


@pytest.mark.parametrize(
    ("change", "hits"), [("shown.textContent = f.value = 'Oslo'", ["moved"]), ("who.textContent = 'Bo'", [])]
)
async def test_a_dropdowns_drawn_value_is_no_part_of_its_dialog(caller, site, change, hits):
    html = """<div role=dialog><p id=who>Ada</p><div><span id=shown>Bern</span><input id=f role=combobox readonly value=Bern></div>
      <button onclick=hit('moved')>Move</button></div>"""
    view = await caller.open(site.page(html))
    await caller.run(change)
    await caller.act(click(ref(view, "Move")))
    assert site.hits == hits


async def test_a_copy_for_measuring_and_an_icons_word_are_not_shown(caller, site):
    html = """<div aria-hidden=true style=position:absolute;height:1px;overflow:hidden><button>Claims</button></div>
      <button role=tab>Claims</button><button aria-label="Next page"><i style='font-family:Material Icons'>chevron_right</i></button>"""
    view = await caller.open(site.page(html))
    assert view.count("Claims") == 1 and "chevron" not in view


async def test_a_charts_cells_do_not_crowd_out_the_page(caller, site):
    cells = "".join(f"<rect x={n * 3} width=3 height=9 onclick=0 />" for n in range(365))
    view = await caller.open(site.page(f"<svg width=1100 height=9>{cells}</svg><p><a href=/a>Activity</a>"))
    assert len(view.value.controls) == 21
    assert "more shapes" in view and "Activity" in view


async def test_a_dropdown_that_is_named_by_its_value_and_acts_on_release(caller, site):
    html = """<span id=l>Expires:</span> <span role=combobox tabindex=0 aria-labelledby="l v" aria-controls=m
      aria-expanded=false id=c onclick="m.style = ''; ariaExpanded = true"><span id=v>never</span></span>
      <div id=m role=listbox style=display:none onmouseup="hit(v.textContent = event.target.textContent); c.ariaExpanded = false;
        style = 'position:absolute;top:-900px'; event.target.replaceWith(event.target.cloneNode(true))"
      ><p role=option><span>today</span><p role=option><span>soon</span></div>"""
    dropdown = (await caller.open(site.page(html))).value.controls[0].ref
    await caller.do(select(dropdown, "today"))
    await caller.do(select(dropdown, "soon"))
    assert site.hits == ["today", "soon"]


FLUTTER = """<flt-glass-pane></flt-glass-pane><flt-semantics-placeholder></flt-semantics-placeholder>
  <canvas width=1200 height=700></canvas><script>
  document.querySelector('flt-semantics-placeholder').onclick = (e) => e.target.remove() || setTimeout(() => document.body.insertAdjacentHTML('beforeend',
    `<flt-semantics role=button style="position:absolute;left:9px;top:9px;width:90px;height:30px">Save</flt-semantics>
     <flt-semantics style="position:absolute;inset:0" onclick="hit(event.clientX < 99 && event.clientY < 39)"></flt-semantics>`), 200)</script>"""


async def test_flutter_is_asked_for_its_semantics_and_pressed_through_its_groups(caller, site):
    assert 'button "Save"' in await caller.open(site.page(FLUTTER))
    await caller.do(click("Save"))
    assert site.hits == ["true"]


async def test_a_flutter_box_is_tapped_where_it_is_drawn(caller, site):
    box = """<flt-semantics role=checkbox aria-label=Wrap aria-checked=false style="display:block;height:40px"
      onclick="if (event.offsetX < 48) this.ariaChecked = true, hit('wrap')"></flt-semantics>"""
    await caller.open(site.page(box))
    await caller.do(check("Wrap"))
    assert site.hits == ["wrap"]


@pytest.mark.parametrize(
    ("before", "after", "hits"),
    [
        ("Selected (0)", "Selected (1)", ["1"]),
        ("0 rows selected", "2 rows selected", ["1"]),
        ("Copy (1)", "Copy (2)", []),
    ],
)
async def test_a_count_of_ticked_rows_is_no_part_of_a_bulk_actions_row(caller, site, before, after, hits):
    view = await caller.open(site.page(f"<ul><li><b id=n>{before}</b> <button onclick=hit(1)>Delete</button></ul>"))
    await caller.run(f"n.textContent = '{after}'")
    await caller.act(click(ref(view, "Delete")))
    assert site.hits == hits


async def test_a_label_that_is_found_comes_with_its_own_value(caller, site):
    html = "<div><div>Status:</div><div>Resolved</div><div>Assignee:</div><div><a href=/bo>Bo</a></div></div>"
    found = await caller.call("navigate", url=site.page(html), find="Status")
    assert "Status: Resolved" in found and "Bo" not in found


async def test_a_grid_on_a_canvas_shows_the_rows_that_it_keeps_for_screen_readers(caller, site):
    html = "<canvas width=200 height=60><table role=grid><tr><th>Team<th>Sum<tr><td>Design<td>60</table></canvas>"
    assert "Team | Sum\nDesign | 60" in await caller.open(site.page(html))
    assert (await caller.call("read", format="tables")).value.tables[0].rows == (("Design", "60"),)


async def test_a_name_means_the_item_of_the_open_menu_and_is_ambiguous_once_that_has_lost_the_focus(caller, site):
    html = """<div role=combobox tabindex=0 aria-expanded=false onclick="ariaExpanded = true; list.hidden = false">Label
      <div id=list role=listbox hidden style="position: absolute; left: 300px"><p role=option onclick=hit('option')>bug</div></div>
      <button onclick=hit('tag')>bug</button><input aria-label=Search>"""
    await caller.open(site.page(html))
    assert '= "Label" expanded' in await caller.do(click("Label"))
    await caller.do(click("bug"))
    assert (await caller.act(click("Search"), click("bug"))).states == ["done", "refused"]
    assert site.hits == ["option"]


async def test_a_button_under_a_list_of_numbered_things_keeps_its_ref_when_the_list_turns(caller, site):
    things = "".join(f"<div><label><input type=checkbox><span>E-{n}, waiting</span></label></div>" for n in range(4))
    view = await caller.open(site.page(f"<div>{things}<div><button onclick=hit('ok')>Approve</button></div></div>"))
    await caller.run("document.querySelectorAll('span').forEach((each, n) => (each.innerText = `E-1${n}, waiting`))")
    await caller.do(click(ref(view, "Approve")))
    assert site.hits == ["ok"]


async def test_a_dropdowns_chips_are_its_value_and_not_its_name(caller, site):
    chips = (
        "<b>chen</b><b>bo</b><input role=combobox aria-controls=list style=border:0><div id=list role=listbox></div>"
    )
    view = await caller.open(
        site.page(f"<div><label>Reviewers:</label><div style='border: 1px solid'>{chips}</div></div>")
    )
    assert 'combobox "Reviewers" = "chen, bo"' in view


async def test_a_shortcut_is_no_part_of_a_name_but_another_word_is(caller, site):
    await caller.open(
        site.page("<button onclick=hit('link')>Link Ctrl + K</button><button onclick=hit('all')>Shift all</button>")
    )
    assert (await caller.act(click("Link"), click("Shift"))).states == ["done", "refused"] and site.hits == ["link"]


async def test_a_rows_floating_buttons_stay_with_it_and_its_menu_has_items(caller, site):
    items = "".join(f"<li onclick=hit('{each}')>{each}" for each in ("Mute", "Block"))
    more = f"<span style=cursor:pointer><i onclick='nextSibling.hidden = false'>More</i><ul hidden style=position:absolute>{items}</ul></span>"
    post = "<div style=position:relative;height:90px>{}<div class=x style=position:absolute;bottom:0>{}</div></div>"
    feed = f"<div id=f hidden>{post.format('Ann wrote', more)}{post.format('Bo wrote', '<button>Like</button>')}</div>"
    await caller.open(site.page(f"<button onclick='f.hidden = false'>Start</button>{feed}"))
    await caller.do(click("Start"))
    view = await caller.call("observe")
    assert view.index("Ann wrote") < view.index("More") < view.index("Bo wrote") < view.index("Like")
    assert {"Mute", "Block"} <= {each.name for each in (await caller.do(click("More"))).value.view.controls}
