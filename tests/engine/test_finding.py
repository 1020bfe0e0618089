"""Saying what is needed from the next page, in place of reading it. Bad news is shown all the same."""

import pytest

from surefoot import click, fill, text
from tests.support.site import ref
from tests.support.waiting import until

SHOP = """<h1>Shop</h1><p>A long story about lamps.</p><label>Email <input></label>
    <p><button onclick="fetch('/pay', {method: 'POST'})">Pay</button></p><p><a href=/terms>Pay later</a></p>
    <div style="height: 9000px"></div><iframe srcdoc="<button>Help</button>"></iframe>"""


@pytest.mark.over("cdp")
async def test_only_the_closest_matches_are_shown_and_their_refs_work(caller, site):
    view = await caller.open(site.page(SHOP), find="Email | Pay | Help | Coupon")
    assert [control.name for control in view.value.controls] == ["Email", "Pay", "Help"]
    assert 'No match for "Coupon".' in view
    assert "lamps" not in view
    receipt = await caller.do(fill(ref(view, "Email"), "ada"), click(ref(view, "Pay")), find="Email")
    assert receipt.splitlines()[0] == "1-2 done"
    assert '"Email" = "ada"' in receipt
    assert [write.path for write in site.writes] == ["/pay"]


@pytest.mark.over("cdp")
async def test_changes_are_never_told_against_a_page_that_was_not_shown(caller, site):
    await caller.open(site.page(SHOP), find="Help")
    receipt = await caller.do(click("Pay"))
    assert "lamps" in receipt
    assert "Changes:" not in receipt


@pytest.mark.over("cdp")
async def test_without_a_match_the_view_is_shown(caller, site):
    view = await caller.open(site.page(SHOP), find="Coupon")
    assert 'No match for "Coupon".' in view
    assert "lamps" in view


@pytest.mark.parametrize(
    ("script", "expect"),
    [
        ("fetch('/pay?status=500', {method: 'POST'})", []),
        ("field.ariaInvalid = true", []),
        ("why.role = 'alert'", []),
        ("why.className = 'form-error'", []),
        ("ask.append(why); ask.showModal()", []),
        ("", [text("Thank you")]),
    ],
    ids=["a write fails", "a field is rejected", "an alert", "an error", "a modal opens", "a check fails"],
)
@pytest.mark.over("extension")
async def test_trouble_brings_the_whole_view(caller, site, script, expect):
    page = f'<p id=why>Closed today</p><input id=field><dialog id=ask></dialog><button onclick="{script}">Pay</button>'
    await caller.open(site.page(page), find="Pay")
    assert "Closed today" in await caller.act(click("Pay"), expect=expect, find="Pay")


async def test_a_page_whose_data_fails_is_shown_whole(caller, site):
    page = "<a href=/o>Orders</a><p>Could not load<script>fetch('/orders?status=500')</script>"
    assert "Could not load" in await caller.open(site.page(page), find="Orders")


@pytest.mark.over("extension")
async def test_a_click_that_does_nothing_is_said_to(caller, site):
    await caller.open(site.page("<button>Dead</button><button onclick='this.className = 1'>Live</button>"))
    assert "did not change" in await caller.do(click("Dead"), find="Dead")
    assert "did not change" not in await caller.do(click("Live"), find="Dead")


@pytest.mark.over("cdp")
async def test_a_message_outside_the_matches_is_reported(caller, site):
    await caller.open(site.page("<button onclick=\"out.textContent = 'Card declined'\">Pay</button><p id=out>"))
    assert 'Also new: "Card declined"' in await caller.do(click("Pay"), find="Pay")


async def test_a_popup_is_followed_only_when_the_words_are_there(caller, site):
    site.page("<button onclick=\"opener.out.textContent = 'Paid'; window.close()\">Approve</button>", "/bank")
    await caller.open(site.page("<button onclick=\"window.open('/bank')\">Pay</button><p id=out>"))
    opener = caller.workspace.current
    assert f"You are still in {opener.handle}" in await caller.do(click("Pay"), find="Coupon")
    assert "You are in it now" in await caller.do(click("Pay"), find="Approve")
    assert (await caller.do(click("Approve"), find="Paid")).endswith("Best matches:\nPaid")
    assert caller.workspace.current is opener


@pytest.mark.parametrize(
    ("script", "said", "followed"),
    [
        ("out.textContent = 'Declined'", 'Also new: "Declined"', True),
        ("location = '/next'", "Elsewhere", False),
        ("hint.hidden = false", "Too late", False),
    ],
)
async def test_a_popup_hides_nothing_that_became_of_its_opener(caller, site, script, said, followed):
    site.page("<button>Approve</button>", "/bank")
    site.page("Elsewhere", "/next")
    rest = "<p id=out></p><p id=hint role=alert hidden>Too late"
    await caller.open(site.page(f"<button onclick=\"window.open('/bank'); {script}\">Pay</button>{rest}"))
    opener = caller.workspace.current
    assert said in await caller.do(click("Pay"), find="Approve")
    assert (caller.workspace.current is not opener) == followed


async def test_an_earlier_popup_is_not_followed(caller, site):
    site.page("Invoice offers", "/advert")
    await caller.open(site.page("<button onclick=\"this.after('Invoice saved')\">Save</button>"))
    opener = caller.workspace.current
    await caller.run("void window.open('/advert')", userGesture=True)  # The person's browser blocks other popups.
    await until(lambda: any(tab.opener and tab.announced for tab in caller.workspace.browser.tabs))
    assert "Invoice saved" in await caller.do(click("Save"), find="Invoice")
    assert caller.workspace.current is opener


async def test_a_search_takes_several_phrases(caller, site):
    await caller.open(site.page(SHOP))
    found = await caller.call("observe", find=["Pay", "Help | Coupon"])
    assert [control.name for control in found.value.controls] == ["Pay", "Help", "Pay later"]
    assert 'No match for "Coupon".' in found
    assert (await caller.call("observe", find=" | ")).is_error


@pytest.mark.over("extension")
async def test_a_rows_title_is_among_the_closest_but_crowds_out_no_control(caller, site):
    page = f"<p>Its capital city</p><table>{'<tr><th>Capital<td>Oslo' * 9}</table><a href=/c>capital</a>"
    view = await caller.open(site.page(page), find="Capital")
    assert "Capital | Oslo" in view
    assert 'link "capital"' in view
    assert "city" not in view


@pytest.mark.over("extension")
async def test_a_control_that_two_matches_share_has_one_ref(caller, site):
    await caller.open(site.page("<div style='height: 9000px'></div>" + "<p>Filler</p>" * 900))
    await caller.run("document.body.innerHTML += '<div><p>Red lamp</p><p>A lamp in red</p><button>Buy</button></div>'")
    controls = (await caller.call("observe", find="lamp")).value.controls
    assert len(controls) == 2
    assert controls[0].ref == controls[1].ref
