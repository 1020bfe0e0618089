"""A wrong guess is cheap, and a program's reply says each thing once."""

import re

import pytest

from surefoot.recipes import from_session
from tests.support.caller import own_caller


async def test_a_name_is_waited_for_only_while_something_could_bring_it(site):
    """The wait is longer than a test may take, so the first refusal cannot have waited."""
    late = "<script>setTimeout(() => document.body.append('Share'), 2500)</script>"
    async with own_caller(target_timeout=600, call_timeout=600) as caller:
        await caller.open(site.page("<h1>Invoices</h1>", "/still"))
        reply = await caller.call("program", code="click('Share')")
        assert 'Nothing is called "Share"' in reply and "/still" in reply
        await caller.open(site.page(f"<h1>Invoices</h1>{late}"))
        assert not (await caller.call("program", code="click('Share')")).is_error


async def test_a_click_with_no_effect_is_named(caller, site):
    await caller.open(
        site.page("<button>Refresh</button><button onclick=\"this.after('Done')\">Tidy</button><input aria-label=Note>")
    )
    reply = await caller.call("program", code="click('Refresh')\nclick('Tidy')\nclick('Note')\nprint('ok')")
    assert "nothing came of" in reply and "Refresh" in reply and "Tidy" not in reply and 'Note"' not in reply


async def test_our_functions_are_values(caller, site):
    await caller.open(site.page("<label><input type=checkbox onchange=hit(checked)> News</label>"))
    code = "for wanted in (True, False):\n    (check if wanted else uncheck)('News')"
    assert not (await caller.call("program", code=code)).is_error
    assert site.hits == ["true", "false"]


async def test_a_standing_note_is_given_once_and_brief_rows_keep_their_keys(caller, site):
    rows = "".join(
        f"<tr><td><input type=checkbox><td><span onclick=0>Person {n}</span><td>555 01{n:02}" for n in range(20)
    )
    urls = [site.page(f"<table><tr><th><th>Name<th>Phone{rows}</table>") for _ in range(2)]
    first, second = [await caller.call("program", code=f"open('{url}')") for url in urls]
    assert "are brief" in first and "are brief" not in second
    assert all("Person" in line for line in second.splitlines() if "555 01" in line) and "Person 4" in second


@pytest.mark.parametrize(("after", "named"), [("<p>Total due", False), ("", True)])
async def test_text_that_is_drawn_anew_has_not_come_and_gone(caller, site, after, named):
    action = f"o.innerHTML = '<p>Total due'; hit('x').then(() => o.innerHTML = '{after}')"
    await caller.open(site.page(f'<button onclick="{action}">Save</button><div id=o></div>'))
    assert ("Came and went" in await caller.call("program", code="click('Save')\nprint('ok')")) == named


async def test_a_guess_is_told_and_its_recipe_keeps_the_real_name(caller, site):
    form = "<label>Daily limit <input id=n></label><button onclick=hit(n.value)>Update limit</button>"
    code = f"open('{site.page(form)}'); fill('has=Limit', '300'); click('has=Save|Update'); print('ok')"
    assert 'has= took "Daily limit", "Update limit".' in await caller.call("program", code=code)
    assert site.hits == ["300"]
    assert from_session(caller.tab.session).steps[-1].target.name == "Update limit"


async def test_a_password_is_known_by_a_guess_that_was_refused(caller, site):
    await caller.open(site.page("<h1>Welcome</h1>"))
    reply = await caller.call("program", code="fill('has=Password|Secret', 'hunter2-Zq'); print('ok')")
    assert reply.is_error and "hunter2-Zq" not in await caller.call("program", code="print('hunter2' + '-Zq')")


@pytest.mark.parametrize(("removed", "named"), [("main.replaceChildren()", False), ("main.firstChild.remove()", True)])
async def test_a_page_that_is_drawn_on_the_way_is_no_message(caller, site, removed, named):
    draw = f"hit(1); main.innerHTML = '<p>Edit it</p><p>One</p><p>Two</p>'; setTimeout(() => {removed}, 50)"
    await caller.open(site.page(f'<button onclick="{draw}">Save</button><div id=main></div>'))
    assert ('Came and went: "Edit it"' in await caller.call("program", code="click('Save')\nprint('ok')")) == named


async def test_a_toast_is_found_under_no_heading(caller, site):
    toast = "<p style='position:fixed;bottom:0'>Tea was saved</p>"
    await caller.open(site.page(f"<h2>Rice</h2><p>Boiled</p><h2>Sugar</h2><p>Fine</p>{toast}"))
    assert "under" not in await caller.call("observe", find="saved")
    assert '[under "Rice"]' in await caller.call("observe", find="Boiled")


async def test_markup_leaves_out_the_outlines_of_icons(caller, site):
    await caller.open(site.page(f"<p d={'1' * 30}>Tea</p><svg><path class=cup d='M0 0{'l1 2' * 50}'/></svg>"))
    reply = await caller.call("read", format="html")
    assert "1" * 30 in reply and "cup" in reply and "l1 2" * 5 not in reply


@pytest.mark.parametrize(
    ("html", "endings"),
    [
        (
            "<div><b>Billing</b><p><a href=/1>Edit</a></div><div><b>Post</b><p><a href=/2>Edit</a></div>",
            ["Billing", "Post"],
        ),
        ("<h2>Billing</h2><a href=/1>Edit</a><h2>Post</h2><a href=/2>Edit</a>", ["Billing", "Post"]),
        ("<a href=/1>Edit</a> <a href=/2>Edit</a>", []),
        ("<ul><li>Tea <button>Edit</button><li>Jam <button>Edit</button></ul>", []),
    ],
)
async def test_candidates_that_look_alike_are_told_apart(caller, site, html, endings):
    await caller.open(site.page(html))
    reply = await caller.call("program", code="click('Edit')")
    assert reply.is_error and re.findall(r'"Edit" near "(\w+)"', reply) == endings


@pytest.mark.parametrize(("redrawn", "hits"), [("[1, 2]", ["2"]), ("[1, 3]", [])])
async def test_an_item_with_a_key_keeps_its_ref_when_it_is_drawn_anew(caller, site, redrawn, hits):
    item = "<div data-id=${n} onclick=hit(${n})><p>Mail ${'ABB'[n - 1]}<p>Re: tea<p>Work<p>Today</div>"
    page = f"<div id=list></div><script>draw = (all) => list.innerHTML = all.map(n => `{item}`).join(''); draw([1, 2])</script>"
    ref = re.search(r'(e\d+) button "Mail B"', await caller.open(site.page(page)))[1]
    await caller.run(f"draw({redrawn})")
    await caller.call("program", code=f"click('{ref}')")
    assert site.hits == hits


async def test_two_letters_are_found_only_as_a_word(caller, site):
    await caller.open(site.page("<p>Software<p>Perth, WA"))
    reply = await caller.call("observe", find="WA")
    assert "Perth" in reply and "Software" not in reply
    assert "Software" in await caller.call("observe", find="war")


async def test_in_some_languages_the_deed_comes_last(caller, site):
    await caller.open(site.page("<button onclick=hit(1)>Kunde löschen</button>"))
    await caller.run("document.documentElement.lang = 'de'")
    assert (await caller.call("program", code="click('has=Kunde')")).is_error and not site.hits
    assert not (await caller.call("program", code="click('has=löschen')")).is_error and site.hits == ["1"]


@pytest.mark.parametrize(("between", "told"), [("", False), ("click('More')", True)])
async def test_a_wrong_guess_after_a_look_shows_only_what_is_new(caller, site, between, told):
    url = site.page("<button onclick=\"this.after('Extra')\">More</button>")
    reply = await caller.call("program", code=f"open('{url}'); look()\n{between}\nclick('Share')")
    assert reply.is_error and ("Extra" in reply) == told and reply.count(url) == 1 + told


@pytest.mark.parametrize(("words", "shown"), [("Saved", True), ("Go on", False)])
async def test_a_dialog_is_shown_when_a_search_finds_nothing_in_it(caller, site, words, shown):
    url = site.page(
        "<button onclick=d.showModal()>Save</button><dialog id=d><p>Sure?<p><button>Go on</button></dialog>"
    )
    assert (
        "Sure?" in await caller.call("program", code=f"open('{url}'); click('Save'); look(find='{words}')")
    ) == shown
