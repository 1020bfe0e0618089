"""No silent wrong write: the page's own state is the judge of what a field took."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot import click, fill, press, select, type_text, upload
from surefoot.engine.act.same_value import same_value
from tests.support.site import ref


def send(what):
    return f'<button onclick="hit({what})">Send</button>'


SAME = [
    ("1234.5", "1,234.50"), ("1234.5", "1.234,50"), ("12,50", "12.5"), ("1,250", "1250"), ("1250", "1.250"),
    ("1250", "1 250 kr"), ("007", "7"), ("-5", "-$5.00"), ("50", "50%"), ("14", "14 Point"), ("1234567", "12,34,567"),
    ("5551234567", "(555) 123-4567"), ("5551234567", "555.123.4567"), ("5551234567", "+1 555 123 4567"),
    ("4242424242424242", "4242 4242 4242 4242"), ("de89 3704", "DE893704"), ("2031-03-14", "14.03.2031"),
    ("2031-03-04", "Mar 4, 2031"), ("3/4/2031", "03/04/2031"), ("03142031", "03/14/2031"), ("14:30", "2:30 PM"),
    ("08:30", "08:30:00"), ("ada", "ADA"), ("", "(___)"), ("1/2 inch", "1 / 2 INCH"), ("10-12", "10 – 12"),
    ("555-123-4567", "5551234567"), ("123-4567", "1234567"), ("12-34-56", "123456"), ("00-950", "00950"),
    ("123 45", "12345"), ("w1 2ab", "W12AB"), ("1225", "12/25"), ("12/25", "12 / 25"), ("1/2", "01/02"),
    ("030/1234567", "030 1234567"), ("1-800-555-1234", "1 (800) 555-1234"), ("03/14/2031", "03142031"),
    ("3-4-2031", "03/04/2031"), ("12345-6789", "123456789"), ("9:30", "09:30"),
]  # fmt: skip
CHANGED = [
    ("12,50", "1250"), ("12.50", "1250"), ("1.250", "1250"), ("1,250", "1.25"), ("1250", "12.50"), ("12", "12k"),
    ("-5", "5"), ("5", "-5"), ("12.567", "12.57"), ("50%", "0.5"), ("$5", "€5"), ("1 2", "12.0"), ("1.5", "1 5"),
    ("2031-03-14", "20/31/0314"), ("2031-03-14", "03/15/2031"), ("1/12/2031", "11/2/2031"), ("14:30", "02:30 AM"),
    ("10.1.11.1", "10.11.1.1"), ("O'Neill", "ONeill"), ("ada.b@x.org", "adab@xorg"), ("abcdef", "abc"), ("1:30", "130.00"),
    ("1/2 inch", "12 inch"), ("1/2", "12"), ("1 1/2", "11/2"), ("1 1/2 cups", "112 cups"), ("10 15/16", "101516"),
    ("3-5 days", "35 days"), ("10-12", "1012"), ("500-1000", "5001000"), ("1000-2500 kg", "10002500 kg"),
    ("1/2 inch", "1-2 inch"), ("1/2 inch", "1 2 inch"), ("2 10mm bolts", "210mm bolts"), ("Flat 1/23", "Flat 12/3"),
    ("1.5 by 2.5 m", "15 by 2.5 m"), ("1/2インチ", "12インチ"), ("1/12/31", "11231"),
]  # fmt: skip


def test_a_change_of_form_is_the_same_value_and_no_other_is():
    assert [pair for pair in SAME if not same_value(*pair)] == []
    assert [pair for pair in CHANGED if same_value(*pair)] == []


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(".,"))
def test_a_sum_survives_any_grouping_and_no_shift_of_its_mark(cents, marks, typed_mark):
    typed = f"{cents / 100:.2f}".replace(".", typed_mark)
    assert same_value(typed, f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert cents == 0 or not same_value(typed, str(cents))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"]),
)
def test_a_date_survives_any_format_and_no_other_day(day, form):
    assert same_value(str(day), day.strftime(form))
    assert not same_value(str(day), (day + datetime.timedelta(1)).strftime(form))


@pytest.mark.parametrize("moment", ["onkeyup", "onpointerup", "onchange", "onblur"])
@pytest.mark.parametrize("value", ["1", "617", "1000"])
@pytest.mark.same_tab
async def test_a_slider_is_heard_however_its_page_commits(caller, site, moment, value):
    listener = (
        "onpointerup='kept = value' onkeyup='kept = value'" if moment == "onkeyup" else f"{moment}='kept = value'"
    )
    await caller.open(site.page(f"<input type=range aria-label=Load min=1 max=1000 value=9 {listener}>{send('kept')}"))
    await caller.do(fill("Load", value), click("Send"))
    assert site.hits == [value]


@pytest.mark.parametrize("moment", ["onkeyup", "onblur", "oninput"])
@pytest.mark.parametrize(
    ("kind", "text", "value"), [("date", "31 Dec 2031", "2031-12-31"), ("time", "11:59 pm", "23:59")]
)
@pytest.mark.same_tab
async def test_a_date_or_a_time_comes_by_one_real_key(caller, site, moment, kind, text, value):
    await caller.open(site.page(f"<input type={kind} aria-label=When {moment}='event.isTrusted && hit(value)'>"))
    await caller.do(fill("When", text))
    assert site.hits == [value]


SLIDER = """<div id=track style="width:600px;height:20px;position:relative;background:#ccc">
  <div id=s role=slider tabindex=0 aria-label=Volume aria-valuemin=0 aria-valuemax=MAX aria-valuenow=0
       style="position:absolute;width:20px;height:20px;background:#000"></div></div><script>
  const set = (value) => { s.ariaValueNow = Math.max(0, Math.min(MAX, value)); s.style.left = 580 * s.ariaValueNow / MAX + 'px' };
  s.onkeydown = (e) => set(+s.ariaValueNow + STEP * ({ArrowRight: 1, ArrowLeft: -1}[e.key] ?? 0));
  s.onkeyup = () => STEP && hit(s.ariaValueNow);
  s.onpointerdown = () => { onpointermove = (e) => set(Math.round((e.clientX - 18) / 580 * MAX)); onpointerup = () => { onpointermove = null; hit(s.ariaValueNow) } };
</script>"""


@pytest.mark.parametrize(("top", "step", "value"), [(100, 1, "37"), (20_000, 1, "12345"), (50, 0, "31")])
async def test_a_drawn_slider_is_keyed_or_dragged_to_its_value(caller, site, top, step, value):
    await caller.open(site.page(SLIDER.replace("MAX", str(top)).replace("STEP", str(step))))
    await caller.do(fill("Volume", value))
    assert site.hits[-1] == value
    assert top > 100 or set(site.hits) == {value}  # No value on the way was committed.


@pytest.mark.parametrize(("value", "state"), [("101", "refused"), ("loud", "refused"), ("37", "failed")])
async def test_a_value_that_a_slider_cannot_take_is_not_done(caller, site, value, state):
    page = SLIDER.replace("MAX", "100").replace("STEP", "5").replace("s.onpointerdown", "unused")
    await caller.open(site.page(page))
    assert (await caller.act(fill("Volume", value))).states == [state]


TOWN = """<input id=a role=combobox aria-label=City aria-controls=l value=Paris oninput="l.hidden = false"
  onblur="if (STRICT) value = kept; else kept = value; l.hidden = true">
  <div id=l role=listbox hidden style="position:absolute;top:60px"><div role=option onmousedown="a.value = kept = textContent">Rome</div></div>
  <script>kept = 'Paris'</script>""" + send("kept")


async def test_text_that_a_dropdown_drops_is_picked_from_its_list_or_has_failed(caller, site):
    await caller.open(site.page(TOWN.replace("STRICT", "true")))
    reply = await caller.act(fill("City", "Atlantis"), click("Send"))
    assert (reply.states, site.hits) == (["failed", "skipped"], []) and '"Rome"' in reply
    await caller.do(fill("City", "Rome"))
    await caller.do(click("Send"))
    assert site.hits == ["Rome"]


async def test_a_dropdown_that_keeps_free_text_has_no_option_picked_for_it(caller, site):
    await caller.open(
        site.page(TOWN.replace("STRICT", "false").replace("a.value = kept = textContent", "hit('picked')"))
    )
    assert 'option "Rome"' in await caller.do(fill("City", "Rome"))
    await caller.do(click("Send"))
    assert site.hits == ["Rome"]


async def test_a_batch_may_type_a_part_and_click_the_suggestion(caller, site):
    await caller.open(site.page(TOWN.replace("STRICT", "true")))
    await caller.do(fill("City", "Ro"), click("Rome"), click("Send"))
    assert site.hits == ["Rome"]


ROUNDING = '<input id=a aria-label=Price onblur="value = FORM"><input aria-label=Note>' + send("a.value")


@pytest.mark.parametrize("between", [[], [fill("Note", "x")]])
async def test_a_field_that_changes_when_left_stops_the_click(caller, site, between):
    await caller.open(site.page(ROUNDING.replace("FORM", "Math.round(value)")))
    reply = await caller.act(fill("Price", "12.5"), *between, click("Send"))
    assert (reply.states[0], reply.states[-1], site.hits) == ("failed", "skipped", []) and '"13"' in reply


async def test_a_field_that_runs_a_fraction_together_has_failed(caller, site):
    await caller.open(
        site.page("<input id=a aria-label=Size oninput=\"value = value.replace('/', '')\">" + send("a.value"))
    )
    reply = await caller.act(fill("Size", "1/2 inch"), click("Send"))
    assert (reply.states, site.hits) == (["failed", "skipped"], []) and '"12 inch"' in reply


async def test_it_stops_a_later_call_once(caller, site):
    await caller.open(site.page(ROUNDING.replace("FORM", "Math.round(value)")))
    await caller.do(fill("Price", "12.5"))
    assert (await caller.act(click("Send"))).states == ["refused"] and site.hits == []
    await caller.do(click("Send"))
    assert site.hits == ["13"]


async def test_a_field_that_is_only_reformatted_when_left_does_not(caller, site):
    await caller.open(site.page(ROUNDING.replace("FORM", "Number(value).toFixed(2)")))
    await caller.do(fill("Price", "12.5"), click("Send"))
    assert site.hits == ["12.50"]


async def test_keys_in_a_later_call_still_go_to_a_field_that_was_left(caller, site):
    await caller.open(
        site.page("<form onsubmit='hit(n.value); return false'><input id=n type=number aria-label=Count></form>")
    )
    await caller.do(fill("Count", "4"))
    await caller.do(press("Enter"))
    assert site.hits == ["4"]


@pytest.mark.parametrize(
    ("html", "name"),
    [
        ("<a href=# aria-label=Kettle onclick=hit('outer') style='display:grid;place-items:center;width:300px;height:200px'><button onclick=INNER>Add to cart</button></a>", "Kettle"),
        ("<button onclick=hit('outer') aria-label=Red style='padding:0 9px'><span onclick=INNER style='padding:0 40px'>×</span> a</button>", "Red"),
        ("<input type=checkbox id=c hidden onchange=hit('outer')><label for=c>I <span onclick=INNER>accept the long terms</span></label>", "I accept the long terms"),
    ],
)  # fmt: skip
async def test_a_control_inside_the_target_gets_nothing(caller, site, html, name):
    await caller.open(
        site.page(html.replace("INNER", "\"event.preventDefault(); event.stopPropagation(); hit('inner')\""))
    )
    await caller.do(click(name))
    assert site.hits == ["outer"]


@pytest.mark.parametrize(
    ("tag", "was", "now", "same"),
    [
        ("button", "Renew for 1 month", "Renew for 3 years", False),
        ("button", "Deliver in 2 days", "Deliver in 9 days", False),
        ("button", "Book 10:30:00", "Book 11:45:00", False),
        ("button", "Delete selected (2)", "Delete selected (90)", False),
        ("button", "Invoice <span>17</span>", "Invoice <span>18</span>", False),
        ("button", "Revoke (3)", "Revoke (30)", False),
        ("a href=#", "Cart (2)", "Cart (3)", True),
        ("a href=#", "Issues <span class=badge>12</span>", "Issues <span class=badge>13</span>", True),
        ("a href=#", "Edited 2 minutes ago", "Edited 3 minutes ago", True),
    ],
)
@pytest.mark.same_tab
async def test_a_number_in_a_name_is_its_identity_unless_it_is_an_ornament(caller, site, tag, was, now, same):
    (control,) = (await caller.open(site.page(f"<{tag} id=b onclick=hit(1)>{was}"))).value.controls
    await caller.run(f"b.innerHTML = {now!r}")
    assert (await caller.act(click(control.ref))).states == ["done" if same else "refused"]
    assert len(site.hits) == same


@pytest.mark.every_transport
async def test_the_answer_to_a_form_is_not_reloaded_and_another_page_is(caller, site):
    site.page("Thank you", "/placed")
    await caller.open(site.page("<form method=post action=/placed><button>Order</button></form>"))
    assert not (await caller.call("navigate", go="reload")).is_error
    await caller.do(click("Order"))
    assert (await caller.call("navigate", go="reload")).value.code == "resubmits"
    assert len(site.writes) == 1


async def test_a_link_that_acts_is_not_repeated_by_going_back(caller, site):
    site.page("<a href=/next>Next</a>", "/close")
    await caller.open(site.page("<a href='/close?token=81f2a9c0'>Close</a>"))
    await caller.do(click("Close"), click("Next"))
    assert (await caller.call("navigate", go="back")).value.code == "resubmits"
    assert [each.path for each in site.received].count("/close") == 1


async def test_an_answer_is_kept_for_its_own_page_alone(caller, site):
    asks = site.page("<button onclick=\"confirm('Sure?') && hit('deleted')\">Tidy</button>")
    await caller.open(site.page(f"<a href={asks}>On</a>"))
    reply = await caller.do({"op": "dialog", "accept": True}, click("On"), click("Tidy"))
    assert "Dialog: confirm" in reply and site.hits == []


async def test_only_a_lower_case_word_is_a_ref(caller, site):
    view = await caller.open(
        site.page("<button id=a onclick=hit('ref')>A</button><button id=b onclick=hit('seat')></button>")
    )
    await caller.run(f"b.textContent = '{ref(view, 'A').upper()}'")
    await caller.do(click(ref(view, "A").upper()), click(ref(view, "A")))
    assert site.hits == ["seat", "ref"]


@pytest.mark.parametrize(
    "steps",
    [
        [type_text("ada\tq7731\n", target="User")],
        [click("Password"), type_text("q7731")],
        [click("Password"), *map(press, "q7731")],
    ],
)
async def test_a_recipe_holds_no_password_however_it_was_typed(caller, site, steps):
    await caller.open(
        site.page("<input aria-label=User><input id=p type=password aria-label=Password>" + send("p.value"))
    )
    await caller.do(*steps, click("Send"))
    saved = await caller.call("recipe", action="save", path="typed.json")
    text = caller.workspace.browser.files.resolve("typed.json").read_text(encoding="utf-8")
    assert site.hits == ["q7731"] and "became the secret" in saved
    assert "7731" not in text and '"text": "q"' not in text


@pytest.mark.parametrize(("effect", "state"), [("out.append('Filter on ' + value)", "done"), ("", "failed")])
async def test_a_list_that_resets_itself_is_done_only_if_it_acted(caller, site, effect, state):
    await caller.open(
        site.page(f"<select aria-label=Add onchange=\"{effect}; value = ''\"><option><option>Owner</select><p id=out>")
    )
    assert (await caller.act(select("Add", "Owner"))).states == [state]


async def test_a_drop_that_the_page_only_keeps_from_the_browser_is_no_upload(caller, site, granted):
    (granted / "note.txt").write_text("x")
    # The browser asks for a page's icon when it pleases, which here is at the drop.
    page = """<p>Files</p><script>
      const icon = () => Object.assign(document.createElement('link'), {rel: 'icon', href: '/late.ico'});
      document.ondragover = () => false;
      document.ondrop = () => (document.head.append(icon()), false);
    </script>"""
    await caller.open(site.page(page))
    assert (await caller.act(upload("Files", granted / "note.txt"))).states == ["failed"]
