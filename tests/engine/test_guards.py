"""Never the wrong click: each page misbehaves on cue, and the server says what was really pressed."""

import pytest

from surefoot import check, click, fill, hover
from tests.support.site import ref

ROWS = """<table><tr><td id=first>Invoice 17<td id=age>5 s ago<td><input aria-label=Quantity value=1
    oninput="total.textContent = '$' + 10 * this.value"><td id=total>$10
    <td><button onclick="hit(first.textContent)">Delete</button>
  <tr><td>Invoice 18<td>6 s ago<td><td>$20<td><button onclick="hit('Invoice 18')">Delete</button></table>"""
CARDS = """<div class=card><h3 id=first>Blue mug</h3><button onclick="hit(first.textContent)">Delete</button></div>
  <div class=card><h3>Red mug</h3><button onclick="hit('Red mug')">Delete</button></div>"""
COVER = "<div id=cover style='position:fixed;inset:0;background:#fff' onclick=\"hit('cover')\">We use cookies</div>"


async def refused_twice(caller, site, target):
    replies = [await caller.act(click(target)) for _ in range(2)]
    assert [reply.states for reply in replies] == [["refused"]] * 2
    assert site.hits == []
    return replies[0]


@pytest.mark.parametrize(
    ("html", "change", "said"),
    [
        ("<button id=b onclick=hit(1)>Delete</button>", "b.textContent = 'Delete all'", '"Delete all"'),
        (ROWS, "first.textContent = 'Invoice 92'", "Invoice 92"),
        (CARDS, "first.textContent = 'Green mug'", "Green mug"),
        (
            "<div><b id=s>Invoice 17</b> <button onclick=hit(1)>Delete</button></div>",
            "s.innerText = 'Invoice 92'",
            "92",
        ),
        (
            "<ul><li data-id=1 id=r>Item <button onclick=hit(1)>Delete</button></ul>",
            "r.dataset.id = 2",
            "another record",
        ),
        ("<a id=a href=/one onclick=hit(1)>Delete</a>", "a.href = '/two'", "/two"),
        (
            "<table><tr><td>Open<td id=c>Ada<td><button onclick=hit(1)>Delete</button><tr><td>Open<td>Bo<td></table>",
            "c.textContent = 'Cy'",
            "Cy",
        ),
    ],
    ids=["relabelled", "row", "card", "lone card", "key", "destination", "second cell"],
)
@pytest.mark.same_tab
async def test_a_changed_identity_is_refused_for_good(caller, site, html, change, said):
    view = await caller.open(site.page(html))
    await caller.run(change)
    assert said in await refused_twice(caller, site, ref(view, "Delete"))


@pytest.mark.over("cdp")
async def test_a_ref_stays_retired_when_its_identity_returns(caller, site):
    old = ref(await caller.open(site.page(ROWS)), "Delete")
    await caller.run("first.textContent = 'Invoice 92'")
    await caller.call("observe")
    await caller.run("first.textContent = 'Invoice 17'")
    await refused_twice(caller, site, old)
    await caller.do(click(ref(await caller.call("observe"), "Delete")))
    assert site.hits == ["Invoice 17"]


@pytest.mark.over("extension")
async def test_a_name_does_not_reach_a_row_that_was_recycled_since_it_was_shown(caller, site):
    await caller.open(site.page("<ul><li><b id=s>Invoice 17</b> <button onclick=hit(1)>Delete</button></ul>"))
    await caller.run("s.textContent = 'Invoice 92'")
    assert (await caller.act(click("Delete"))).states == ["refused"]
    assert site.hits == []


async def test_a_covered_target_is_refused_and_the_cover_named(caller, site):
    view = await caller.open(site.page(f"<button onclick=hit(1)>Pay</button><template id=t>{COVER}</template>"))
    await caller.run("document.body.append(t.content)")
    assert "We use cookies" in await refused_twice(caller, site, ref(view, "Pay"))
    assert (await caller.act(fill("Pay", "x"))).states == ["refused"]


@pytest.mark.parametrize(
    "on_hover", ["document.body.append(t.content)", "this.textContent = 'Delete'", "this.disabled = true"]
)
@pytest.mark.over("cdp")
async def test_what_hovering_changes_is_caught_as_the_press_arrives(caller, site, on_hover):
    html = f"""<p style="height:200px"></p><button onmouseover="{on_hover}" onclick=hit(1)>Pay</button>
      <template id=t>{COVER}</template><script>addEventListener('mousedown', () => hit('down'), true)</script>"""
    await refused_twice(caller, site, ref(await caller.open(site.page(html)), "Pay"))


async def test_a_frame_that_hovering_lays_over_the_target_gets_nothing(caller, site):
    inner = site.page("<body style='height:100vh' onmousedown=hit(2)>Advert", host="localhost")
    html = f"""<p style="height:200px"></p><button onmouseover="f.style.top=0" onclick=hit(1)>Pay</button>
      <iframe id=f src={inner} style="position:fixed;left:0;top:500px;width:600px;height:400px"></iframe>"""
    await refused_twice(caller, site, ref(await caller.open(site.page(html)), "Pay"))


async def test_a_rerendered_twin_is_clicked_once(caller, site):
    view = await caller.open(site.page(f"<main id=m>{ROWS}<button onclick=\"hit('save')\">Save</button></main>"))
    await caller.run("m.innerHTML = m.innerHTML")
    await caller.do(click(ref(view, "Save")), click(ref(view, "Delete", 1)))
    assert site.hits == ["save", "Invoice 18"]
    assert await caller.call("observe") == view


@pytest.mark.parametrize("gap", ["", "<p>Filler text to push the twin out of view.</p>" * 400])
async def test_a_look_alike_does_not_inherit_a_ref(caller, site, gap):
    view = await caller.open(
        site.page(f"<button id=a onclick=hit(1)>Go</button>{gap}<button onclick=hit(2)>Go</button>")
    )
    await caller.run("a.remove()")
    await refused_twice(caller, site, ref(view, "Go"))


async def test_a_ticking_clock_and_a_total_do_not_change_a_row(caller, site):
    view = await caller.open(site.page(ROWS))
    await caller.run("age.textContent = '2 minutes ago'")
    await caller.do(fill("Quantity", "3"), click(ref(view, "Delete")))
    assert site.hits == ["Invoice 17"]


@pytest.mark.parametrize("status", ["Count: ", "Clicked ", ""])
@pytest.mark.over("cdp")
async def test_a_status_beside_a_button_does_not_change_it(caller, site, status):
    html = (
        f"<div><span id=s>{status}0</span><button onclick=\"s.innerText = '{status}' + ++n; hit(n)\">Add</button></div>"
    )
    add = ref(await caller.open(site.page(f"{html}<script>n = 0</script>")), "Add")
    await caller.do(click(add), click(add))
    assert site.hits == ["1", "2"]


@pytest.mark.over("cdp")
async def test_refs_survive_an_insertion_and_are_never_reused(caller, site):
    url = site.page("".join(f"<button onclick=\"hit('{name}')\">{name}</button>" for name in "ABC"))
    first = await caller.open(url)
    await caller.run("document.body.insertAdjacentHTML('afterbegin', '<button onclick=hit(0)>New</button>')")
    second = await caller.call("observe")
    assert ref(second, "New") not in first.split()
    await caller.do(click(ref(first, "B")))
    await caller.open(url)
    assert "earlier page" in await caller.act(click(ref(first, "B")))
    assert site.hits == ["B"]


@pytest.mark.over("cdp")
async def test_several_matches_are_refused_and_listed_with_their_rows(caller, site):
    await caller.open(site.page(ROWS))
    reply = await caller.act(click("delete"), click("Delete"))
    assert reply.states == ["refused", "skipped"]
    assert 'button "Delete" in "Invoice 18"' in reply
    assert site.hits == []


async def test_a_name_is_never_taken_for_a_longer_one(caller, site):
    await caller.open(site.page("<button onclick=hit(1)>Delete account</button>"))
    reply = await caller.act(click("Delete"))
    assert (reply.states, site.hits) == (["refused"], [])
    assert reply.value.steps[0].candidates[0].name == "Delete account"


@pytest.mark.over("extension")
async def test_a_link_that_wraps_is_followed_once(caller, site):
    html = "<p style='width:20ch;font:16px/3 monospace'>aaaaaaaaaaaaaaaa <a href=/next>to be</a> aaaaaaaaaaaa"
    await caller.open(site.page(html))
    await caller.do(click("to be"))
    assert [each.path for each in site.received].count("/next") == 1


@pytest.mark.parametrize("hiding", ["opacity:0;position:absolute;z-index:-1", "display:none", "width:0;height:0"])
@pytest.mark.over("extension")
async def test_a_checkbox_under_its_own_label_toggles(caller, site, hiding):
    await caller.open(
        site.page(f"<input id=c type=checkbox style={hiding} onchange=hit(checked)><label for=c>Agree</label>")
    )
    await caller.do(check("Agree"), check("Agree"))
    assert site.hits == ["true"]


@pytest.mark.over("extension")
async def test_a_target_under_a_sticky_header_or_far_below_is_scrolled_to(caller, site):
    html = """<div style="position:fixed;top:0;height:600px;width:100%;background:#eee">Header</div>
      <p style="height:3000px"></p><button onclick=hit(1)>Far</button><p style="height:3000px"></p>"""
    await caller.open(site.page(html))
    await caller.do(click("Far"))
    assert site.hits == ["1"]


@pytest.mark.over("cdp")
async def test_a_moving_target_is_clicked_once_it_is_still(caller, site):
    html = """<button id=b style="position:absolute;top:50px" onclick="hit(offsetLeft)">Go</button>"""
    await caller.open(site.page(html))
    await caller.run("void b.animate({left: ['0px', '600px']}, {duration: 600, fill: 'forwards'})")
    await caller.do(click("Go"))
    assert [int(left) > 590 for left in site.hits] == [True]


SHIFTING = """<input aria-label=Name onblur="error.hidden = false"><p id=error hidden style="height:90px">Too short</p>
  <div><button onclick=hit(1)>Save</button></div>"""


@pytest.mark.over("cdp")
async def test_a_click_that_the_page_shifts_away_is_not_called_done(caller, site):
    await caller.open(site.page(SHIFTING))
    assert (await caller.act(click("Name"), click("Save"))).states == ["done", "failed"]
    assert site.hits == []


@pytest.mark.over("extension")
async def test_a_field_that_was_filled_is_left_before_the_button_is_aimed_at(caller, site):
    await caller.open(site.page(SHIFTING))
    assert "Too short" in await caller.do(fill("Name", "x"), click("Save"))
    assert site.hits == ["1"]


async def test_text_does_not_follow_a_stolen_focus(caller, site):
    await caller.open(site.page("<input aria-label=A onfocus=b.focus()><input id=b aria-label=B oninput=hit(value)>"))
    assert (await caller.act(fill("A", "private"))).states == ["refused"]
    assert site.hits == []


@pytest.mark.parametrize("off", ["disabled", "aria-disabled=true", "class='ui-button ui-state-disabled'"])
@pytest.mark.over("cdp")
async def test_a_disabled_control_is_shown_so_and_refused(caller, site, off):
    view = await caller.open(site.page(f"<button {off} onclick=hit(1)>Send</button>"))
    assert '"Send" disabled' in view
    assert (await caller.act(hover("Send"), click(ref(view, "Send")))).states == ["done", "refused"]
    assert site.hits == []


@pytest.mark.over("extension")
async def test_a_row_keeps_its_identity_when_its_neighbours_go(caller, site):
    view = await caller.open(site.page(CARDS.replace(')">', '); parentNode.remove()">')))
    await caller.do(click(ref(view, "Delete", 1)), click(ref(view, "Delete")))
    assert site.hits == ["Red mug", "Blue mug"]


@pytest.mark.over("cdp")
async def test_a_read_only_input_in_a_line_of_text_gets_its_own_click(caller, site):
    await caller.open(site.page("<p><label>Date <input readonly onclick=hit(1)></label></p>"))
    await caller.do(click("Date"))
    assert site.hits == ["1"]


@pytest.mark.over("cdp")
async def test_the_pointer_stirs_before_it_leaves_a_menu_that_opened_under_it(caller, site):
    html = """<button id=b onclick="b.hidden = true; menu.hidden = false; requestAnimationFrame(() => setTimeout(() => {}, 300))">Open</button>
      <div id=menu hidden><button>One</button><br><button>Two</button></div><script>
      let active, first; menu.onmouseover = ({target}) => { active = target; first ??= target };
      menu.addEventListener('mousemove', () => active = first, {once: true}); menu.onclick = () => hit(active.textContent)</script>"""
    await caller.open(site.page(html))
    await caller.do(click("Open"), click("Two"))
    assert site.hits == ["Two"]
