"""Each op on hand-made widgets. tests/real has the same on real libraries."""

import pytest

from surefoot import click, drag, fill, hover, press, select, type_text, uncheck
from tests.support.caller import own_caller
from tests.support.site import ref

SEND = "<button onclick=hit(f.value)>Send</button>"


@pytest.mark.parametrize("text", ["", "日本語 🙂\u00a0x", '"><script>'])
async def test_fill_replaces_the_value(caller, site, text):
    await caller.open(site.page(f"<input id=f aria-label=Name value=old>{SEND}"))
    await caller.do(fill("Name", text), click("Send"))
    assert site.hits == [text]


@pytest.mark.parametrize(
    ("attributes", "text", "state"),
    [
        ("maxlength=3", "abcdef", "failed"),
        ("oninput=\"value=''\"", "abc", "failed"),
        ("oninput=\"value=value.replace('-','')\"", "-5", "failed"),
        ("oninput=\"value=value.replace('.','')\"", "1.5", "failed"),
        ("readonly", "abc", "refused"),
        ("type=number", "abc", "refused"),
        ("type=date", "2026-02-30", "refused"),
        ("type=range", "101", "refused"),
        ('oninput="value=value.toUpperCase()"', "abc", "done"),
        ("oninput=\"value=value.replace(/^(\\d{3})(\\d{4})$/, '($1) $2')\"", "5551234", "done"),
        ('onchange="value=Number(value).toFixed(2)"', "12", "done"),
    ],
)
@pytest.mark.over("extension")
@pytest.mark.same_tab
async def test_a_field_is_read_back(caller, site, attributes, text, state):
    await caller.open(site.page(f"<input aria-label=Field {attributes}>"))
    assert (await caller.act(fill("Field", text))).states == [state]


@pytest.mark.over("cdp")
async def test_a_field_that_takes_only_keystrokes_gets_them(caller, site):
    keys = "onkeydown=\"if (event.key.length == 1) this.dataset.v += event.key\" oninput='value = dataset.v'"
    await caller.open(site.page(f"<input id=f aria-label=Pin data-v {keys}>{SEND}"))
    await caller.do(fill("Pin", "1234"), click("Send"))
    assert site.hits == ["1234"]


@pytest.mark.over("cdp")
async def test_a_field_that_listens_only_for_change_hears_it_once(caller, site):
    await caller.open(site.page("<input aria-label=Quantity onchange=hit(value)><button>Next</button>"))
    assert "POST /hit" in await caller.do(fill("Quantity", "3"))
    await caller.do(click("Next"))
    assert site.hits == ["3"]


@pytest.mark.parametrize("locale", ["en-US", "de-DE"])
async def test_inputs_that_cannot_be_typed_into(site, locale):
    values = {"date": "2026-03-31", "time": "14:30", "month": "2026-03", "datetime-local": "2026-03-31T14:30"}
    values |= {"range": "70", "color": "#336699"}
    async with own_caller(locale=locale) as caller:
        await caller.open(
            site.page("".join(f"<input type={kind} aria-label={kind} onchange=hit(value)>" for kind in values))
        )
        await caller.do(*(fill(kind, value) for kind, value in values.items()))
        assert "2026-03-31" in (await caller.act(fill("date", "31.02.2026"))).value.steps[0].message
    assert site.hits == list(values.values())


@pytest.mark.over("extension")
async def test_split_code_boxes_take_one_fill(caller, site):
    boxes = "".join(f"<input maxlength=1 aria-label='Digit {n}' oninput=nextSibling?.focus()>" for n in range(1, 5))
    send = "<button onclick=\"hit([...code.children].map(i => i.value).join(''))\">Send</button>"
    await caller.open(site.page(f"<div id=code>{boxes}</div>{send}"))
    await caller.do(fill("Digit 1", "40 71"), click("Send"))
    assert site.hits == ["4071"]


@pytest.mark.parametrize("tag", ["input", "textarea"])
@pytest.mark.over("extension")
async def test_a_text_box_with_the_combobox_role_takes_any_text(caller, site, tag):
    suggest = "setTimeout(() => cities.innerHTML = 'Oslo'.startsWith(value) ? '<li role=option>Oslo' : '', 300)"
    await caller.open(
        site.page(f'<{tag} role=combobox aria-label=City oninput="{suggest}"></{tag}><ul id=cities role=listbox></ul>')
    )
    assert "Oslo" not in await caller.do(fill("City", "Xy"))
    assert 'option "Oslo"' in await caller.do(fill("City", "Os"))


async def test_keys_chords_and_clicks_are_trusted(caller, site):
    log = "const e = event; hit([e.type, e.key ?? e.button, e.ctrlKey, e.shiftKey, e.isTrusted])"
    html = f"""<input id=f aria-label=Field value=old onkeydown="if (event.key == 'k') {{ {log} }}">{SEND}
      <button ondblclick="{log}" oncontextmenu="{log}; return false" onclick="if (event.shiftKey) {{ {log} }}">Target</button>"""
    await caller.open(site.page(html))
    await caller.do(
        type_text("er", target="Field"), click("Send"), press("ctrl+a", target="Field"), type_text("Né!"), click("Send")
    )
    await caller.do(press("Control+K", target="Field"), click("Target", count=2), click("Target", button="right"))
    await caller.do(click("Target", modifiers=["shift"]))
    assert site.hits == [
        "older", "Né!", "keydown,k,true,false,true", "dblclick,0,false,false,true",
        "contextmenu,2,false,false,true", "click,0,false,true,true",
    ]  # fmt: skip


async def test_one_batch_opens_a_hover_menu_and_picks_from_it(caller, site):
    html = """<style>ul { display: none } nav:hover ul { display: block }</style>
      <nav><span>Products</span><ul><li><a href=# onclick=hit(1)>Mugs</a></ul></nav>"""
    await caller.open(site.page(html))
    await caller.do(hover("Products"), click("Mugs"))
    assert site.hits == ["1"]


@pytest.mark.over("extension")
async def test_a_checkbox_that_the_page_resets_has_failed(caller, site):
    await caller.open(site.page("<label><input type=checkbox checked onclick='return false'>Locked</label>"))
    assert (await caller.act(uncheck("Locked"))).states == ["failed"]


@pytest.mark.over("cdp")
async def test_native_selects(caller, site):
    options = "<option>Red<option value=g>Green<option disabled>Blue"
    report = 'onchange="hit([...selectedOptions].map(o => o.value))"'
    await caller.open(
        site.page(
            f"<select aria-label=One {report}>{options}</select><select multiple aria-label=Many {report}>{options}</select>"
        )
    )
    await caller.do(select("One", "green"), select("Many", "Red", "g"))
    for missing in ("Pink", "Blue"):
        reply = await caller.act(select("One", missing))
        assert reply.states == ["refused"]
        assert 'The choices: "Red", "Green"' in reply
    assert site.hits == ["g", "Red,g"]


DROPDOWN = """<p>Oman</p><label>Country <input id=c readonly></label><input type=hidden id=f><script>
  let list;
  c.onmousedown = () => setTimeout(() => {
    list = document.createElement('div'); list.innerHTML = '<div>Norway</div><div>Oman</div>'; document.body.append(list);
    list.onmousedown = (e) => { f.value = c.value = e.target.textContent; hit(f.value) };
  }, 150);
  c.onblur = () => list?.remove(); c.onkeydown = (e) => e.key == 'Escape' && list.remove();
</script>"""


async def test_a_dropdown_built_from_divs(caller, site):
    await caller.open(site.page(DROPDOWN))
    assert 'The choices: "Norway", "Oman"' in await caller.act(select("Country", "Peru"))
    assert '"Country" = "Oman"' in await caller.do(select("Country", "Oman"))
    assert site.hits == ["Oman"]


@pytest.mark.over("cdp")
async def test_a_choice_that_does_not_take_has_failed(caller, site):
    await caller.open(site.page(DROPDOWN.replace("f.value = c.value = e.target.textContent; hit(f.value)", "")))
    assert (await caller.act(select("Country", "Norway"))).states == ["failed"]


async def test_a_postback_that_replaces_the_form_between_steps(caller, site):
    html = """<form id=f></form><script>let n = 0; const draw = (city = '') => f.innerHTML = `<table>
      <tr><td>Zip<td><input id=j_idt${++n} value="${city && 1234}" onchange="fetch('/zip?delay=200', {method: 'POST'}).then(() => draw('Oslo'))">
      <tr><td>Street<td><input id=j_idt${++n}><tr><td><td><input type=button value=Save onclick="hit('${city} ' + form[1].value)"></table>`; draw()</script>"""
    view = await caller.open(site.page(html))
    await caller.do(fill(ref(view, "Zip"), "1234"), fill(ref(view, "Street"), "Main"), click(ref(view, "Save")))
    assert site.hits == ["Oslo Main"]


SORTABLE = """<ul id=list style="user-select:none"><li>One<li>Two<li>Three</ul><script>
  let held, from; list.onpointerdown = (e) => { held = e.target; from = e.clientY };
  onpointermove = (e) => held && Math.abs(e.clientY - from) > 5 && requestAnimationFrame(() => {
    const next = [...list.children].find((li) => li != held && e.clientY < li.getBoundingClientRect().top + li.offsetHeight / 2);
    if (held) list.insertBefore(held, next ?? null) });
  onpointerup = () => { if (held) hit(list.innerText.split('\\n')); held = null };
</script>
<p draggable=true ondragstart="event.dataTransfer.setData('text', 'parcel')">Parcel</p>
<p ondragover="return false" ondrop="hit(event.dataTransfer.getData('text'))">Van</p>"""


@pytest.mark.over("extension")
async def test_one_drag_serves_scripted_and_native_dragging(caller, site):
    await caller.open(site.page(SORTABLE))
    await caller.do(drag("One", "Three"), drag("Parcel", "Van"))
    assert site.hits == ["Two,Three,One", "parcel"]


async def test_an_option_that_comes_late_wins_over_a_near_match(caller, site):
    html = """<div role=combobox tabindex=0 aria-label=City aria-controls=list id=box>None</div>
    <ul role=listbox id=list onclick="hit(box.textContent = event.target.textContent)"></ul><script>
    const add = (name) => list.insertAdjacentHTML("beforeend", `<li role=option>${name}`);
    box.onclick = () => { add("Paris (Texas)"); setTimeout(() => add("Paris"), 300) }</script>"""
    await caller.open(site.page(html))
    await caller.do(select("City", "Paris"))
    assert site.hits == ["Paris"]


async def test_select_means_the_menu_and_not_a_link_of_the_same_name(caller, site):
    html = """<a href=/milestones>Milestone</a>
      <button aria-haspopup=menu aria-expanded=false onclick="m.hidden = false; this.ariaExpanded = true">Milestone</button>
      <div id=m role=menu hidden><div role=menuitem onclick="hit('v2'); m.hidden = true">v2</div></div>"""
    await caller.open(site.page(html))
    await caller.act(select("Milestone", "v2"))
    assert site.hits == ["v2"]
