"""Steps on pages with no roles, judged by what the server received. No class name here means anything."""

import pytest

from surefoot import check, click, fill, hover, select, uncheck
from surefoot.recipes import Recipe, replay
from tests.support.site import ref

SWITCHES = """<style>.r{display:flex;justify-content:space-between;width:400px}
.a{width:36px;height:20px;background:#bbb;cursor:pointer}.a i{display:block;width:18px;height:18px;background:#fff}
.b i{margin-left:18px}</style><div id=app></div><script>on = {Mentions: true, Digests: false};
draw = () => app.innerHTML = Object.keys(on).map((name) => `<div class=r><div>${name}</div>
  <div class="a ${on[name] ? 'b' : ''}" onclick="hit('${name}'); FLIP; draw()"><i></i></div></div>`).join(''); draw()</script>"""


async def test_a_switch_is_clicked_only_if_needed_also_on_a_page_that_is_drawn_anew(caller, site):
    await caller.open(site.page(SWITCHES.replace("FLIP", "on['${name}'] ^= 1")))
    await caller.do(check("Mentions"), check("Digests"), uncheck("Mentions"))
    assert site.hits == ["Digests", "Mentions"]


async def test_a_switch_whose_look_does_not_change_has_failed(caller, site):
    await caller.open(site.page(SWITCHES.replace("FLIP", "0")))
    assert (await caller.act(check("Digests"))).states == ["failed"]
    assert site.hits == ["Digests"]


@pytest.mark.same_tab
@pytest.mark.parametrize(("action", "state"), [("0", "failed"), ("this.className = 'k b'", "done")])
async def test_a_colour_under_our_pointer_is_no_tick_and_hides_none(caller, site, action, state):
    box = "cursor:pointer;display:inline-block;width:16px;height:16px;border:1px solid #888"
    hovered = "#26f" if state == "failed" else "#ddd"
    style = f"<style>.k{{{box}}} .b{{background:#26f}} .k:hover{{background:{hovered}}}</style>"
    await caller.open(site.page(f'{style}<p><span class=k onclick="{action}"></span> Agree'))
    assert (await caller.act(check("Agree"))).states == [state]


async def test_a_hidden_target_that_is_named_is_said_to_be_hidden(caller, site):
    await caller.open(site.page("<button hidden>Archive</button>"))
    assert "is hidden" in await caller.act(click("Archive"))
    assert "is hidden" not in await caller.act(click("Delete"))


async def test_a_segment_is_checked_or_selected_and_our_pointer_is_no_state(caller, site):
    buttons = "".join(
        f"<button class='a {'b' * (each == 'Left')}'>{each}</button>" for each in ("Left", "Mid", "Right")
    )
    html = f"""<style>.a{{background:#fff;border:1px solid}}.a:hover{{background:#eee}}.a.b{{background:#26c}}</style>
        <div><div>Align</div><div onclick="for (b of children) b.classList.toggle('b', b == event.target);
        hit(event.target.textContent)">{buttons}</div></div>"""
    await caller.open(site.page(html))
    assert "selected" not in await caller.do(hover("Mid"))
    await caller.do(check("Left"), check("Mid"), select("Align", "Right"))
    assert site.hits == ["Mid", "Right"]


DROPDOWN = """<style>.d{width:200px;position:relative}.f{border:1px solid;cursor:pointer}
.l{position:absolute;top:24px;width:200px;max-height:70px;overflow:auto;background:#fff}.l div{height:30px;cursor:pointer}</style>
<div id=app></div><script>level = 'Level 1'; shown = false;
levels = ['Level 1', 'Level 2: Notes', 'Level 3: Clinical profile', 'Level 4: Own', 'Level 4: All', 'Level 5'];
draw = () => app.innerHTML = `<p>Drafts</p><button onclick="hit(level)">Send</button>LABEL<div class=d>
  <div class=f onclick="shown = !shown; draw()">${level} ▾</div>` + (shown ? '<div class=l>' + levels.map((each) =>
  `<div onclick="PICK; shown = false; draw()">${each}</div>`).join('') + '</div>' : '') + '</div>'; draw()</script>"""


def dropdown(pick="level = this.textContent", label="<div>Sharing</div>"):
    return DROPDOWN.replace("PICK", pick).replace("LABEL", label)


@pytest.mark.same_tab
@pytest.mark.parametrize(("option", "sent"), [("Level 5", "Level 5"), ("Level 3", "Level 3: Clinical profile")])
async def test_an_option_is_found_below_the_fold_and_by_its_head(caller, site, option, sent):
    await caller.open(site.page(dropdown()))
    await caller.do(select("Sharing", option), click("Send"))
    assert site.hits == [sent]


async def test_a_head_that_two_share_is_refused_and_a_miss_lists_only_options(caller, site):
    url = site.page(dropdown())
    await caller.open(url)
    assert "more than once" in await caller.act(select("Sharing", "Level 4"))
    await caller.open(url)
    missed = (await caller.act(select("Sharing", "Level 9"))).splitlines()[0]
    assert "Level 5" in missed and "Drafts" not in missed and "Send" not in missed


@pytest.mark.same_tab
@pytest.mark.parametrize("pick", ["0", "level = levels[1]", "level = 'Choose…'"])
@pytest.mark.parametrize(("label", "target"), [("<div>Sharing</div>", "Sharing"), ("", "Level 1")])
async def test_a_choice_that_does_not_show_has_failed(caller, site, pick, label, target):
    await caller.open(site.page(dropdown(pick, label)))
    assert (await caller.act(select(target, "Level 5"), click("Send"))).states == ["failed", "skipped"]


async def test_a_menu_whose_button_says_the_same_afterwards_has_not(caller, site):
    await caller.open(site.page(dropdown("hit(this.textContent)", "").replace("${level} ▾", "Actions ▾")))
    await caller.do(select("Actions", "Level 5"))
    assert site.hits == ["Level 5"]


FIELDS = {
    "drawn anew at each input": """<div id=app></div><script>size = '16'; draw = () => app.innerHTML =
        `<label>Size <input onkeyup=0 value="${size}" oninput="size = value; draw()"></label>`; draw()</script>""",
    "drawn anew, with the focus put back": """<div id=app></div><script>size = '16'; draw = () => app.innerHTML =
        `<label>Size <input id=f onkeyup=0 value="${size}" oninput="size = value; draw(); f.focus()"></label>`; draw()</script>""",
    "swapped for an editor": """<label>Size <input onfocus="hidden = true; b.hidden = false; setTimeout(() => b.focus())"><input
        id=b hidden oninput="window.size = value"></label>""",
}


@pytest.mark.same_tab
@pytest.mark.parametrize("kind", FIELDS)
async def test_a_field_that_is_replaced_gets_the_whole_value(caller, site, kind):
    page = FIELDS[kind].replace('"size =', '"window.size =') + '<button onclick="hit(window.size)">Send</button>'
    await caller.open(site.page(page))
    await caller.do(fill("Size", "135"), click("Send"))
    assert site.hits == ["135"]


@pytest.mark.same_tab
@pytest.mark.parametrize(
    ("leaving", "state"),
    [("this.remove()", "failed"), ("hit(value); this.remove()", "done"), ("this.replaceWith(value)", "done")],
)
async def test_a_field_that_has_gone_is_done_only_with_a_sign_of_its_text(caller, site, leaving, state):
    await caller.open(site.page(f'<p>Page 4711</p><p><input aria-label=Code oninput="{leaving}">'))
    assert (await caller.act(fill("Code", "4711"))).states == [state]


async def test_a_click_lands_on_the_words_that_were_named(caller, site):
    html = """<div style="height:500px;cursor:pointer" onclick="hit(event.target == this ? 'blank' : 'words')"><div>Servers</div></div>
        <table><tr onclick=0><td><span onclick="hit('number')">INV-64</span><td style="width:600px">Bo</table>"""
    await caller.open(site.page(html))
    reply = await caller.do(click("Servers"), click("INV-64"))
    assert site.hits == ["words", "number"]
    assert [step.matched_by for step in reply.value.steps] == ["name", "name"]


def mails(first, second, swap=""):
    rows = (
        f"<tr {swap}><td>{who} <span class=a>2026-10-2{day}</span> <span class=b>22 kB</span><td><button onclick=hit({day})>Flag</button>"
        for day, who in enumerate((first, second))
    )
    return f"<table>{''.join(rows)}</table>"


async def test_what_our_own_hover_swaps_retires_no_ref(caller, site):
    by_style = "<style>.b, tr:hover .a {display: none} tr:hover .b {display: inline}</style>" + mails("Cy", "Cy")
    by_script = mails("Ada", "Bo", "onmouseenter=\"this.querySelector('.a').textContent = 'Oct 21, 2026'\"")
    for page in (by_style, by_script):
        flag = ref(await caller.open(site.page(page)), "Flag", 1)
        await caller.do(click(flag), click(flag))
    assert site.hits == ["1"] * 4


async def test_a_date_that_alone_tells_two_rows_apart_does(caller, site):
    page = mails("Backup", "Backup", "onmouseenter=\"this.querySelector('.a').textContent = '2026-11-30'\"")
    flag = ref(await caller.open(site.page(page)), "Flag", 1)
    assert (await caller.act(click(flag))).states == ["refused"] and site.hits == []


async def test_a_tooltip_that_is_tied_on_under_the_pointer_renames_nothing(caller, site):
    html = """<button aria-label=Export onclick="hit('export')" onmouseenter="t.hidden = false;
        this.setAttribute('aria-labelledby', 't')">↓</button><div id=t role=tooltip hidden>Export F8</div>"""
    await caller.open(site.page(html))
    await caller.do(click("Export"))
    assert site.hits == ["export"]


async def test_a_columns_count_retires_no_ref_and_a_buttons_does(caller, site):
    columns = "".join(
        f"""<div style="height:300px"><h3>{name} (<span id={name}>2</span>)</h3><button onclick="hit('{name}')">Add</button></div>"""
        for name in ("Todo", "Doing")
    )
    view = await caller.open(site.page(f"<div style=display:flex>{columns}</div><button id=b>Revoke (3)</button>"))
    await caller.run("Doing.textContent = 3; b.textContent = 'Revoke (30)'")
    await caller.do(click(ref(view, "Add", 1)))
    assert site.hits == ["Doing"]
    assert (await caller.act(click(ref(view, "Revoke (3)")))).states == ["refused"]


def recipe_of(url, *steps):
    return Recipe.parse({"version": 1, "steps": [{"op": "navigate", "url": url}, *steps]})


async def test_recipes_that_knew_controls_by_lesser_names_replay_without_healing(caller, site):
    html = SWITCHES.replace("FLIP", "0").replace('class="a ', 'class="a toggle ')
    html += """<div><label>Billing code</label><input placeholder="e.g. 99213" oninput="hit(value)"></div>
        <div style="display:flex;cursor:pointer" onclick="hit('home')"><div>🏠</div><div>Practice</div></div>
        <ul><li><button onclick="hit('save')">Save</button> <a href=/list>Cancel</a></ul>"""
    await caller.open(url := site.page(html))
    recipe = recipe_of(
        url,
        {"op": "fill", "target": {"role": "textbox", "name": "e.g. 99213", "tag": "input"}, "text": "7"},
        {"op": "click", "target": {"role": "button", "name": "🏠", "tag": "div"}},
        {"op": "click", "target": {"role": "button", "name": "Save", "tag": "button", "row": ["Cancel"]}},
    )
    run = await replay(caller.tab, recipe)
    assert run.ok and not run.repairs and site.hits == ["7", "home", "save"]


async def test_a_bar_of_buttons_is_no_row_and_a_lists_only_record_is(caller, site):
    html = "<ul><li><button>Save</button> <a href=/list>Cancel</a></ul><ul><li><a href=/ada>Ada</a> <button>Erase</button></ul>"
    await caller.open(site.page(html))
    await caller.do(click("Save"), click("Erase"))
    targets = [entry.target for entry in caller.workspace.current.session.journal if entry.kind == "step"]
    assert [target["row"] for target in targets] == [[], ["Ada"]]


@pytest.mark.same_tab
@pytest.mark.parametrize(
    ("style", "why"),
    [
        ("display:none", "the page hides it"),
        ("position:fixed;left:-500px;top:0", "off screen"),
        ("position:absolute;clip-path:inset(50%)", "clips it"),
    ],
)
async def test_not_visible_says_why(caller, site, style, why):
    flag = ref(await caller.open(site.page("<button id=b>Flag</button>")), "Flag")
    await caller.run(f"b.style = '{style}'")
    assert why in await caller.act(click(flag))
