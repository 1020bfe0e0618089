"""What a program can do, and what its reply says."""

import csv
import json
import re
from pathlib import Path

import pytest
from aiohttp import web

import surefoot.sync
from surefoot.programs import run_program
from tests.support.caller import OFFLINE
from tests.support.tokens import tokens_in

FORM = "<label>Name <input id=n></label><button onclick=hit(n.value)>Save</button>"


def paged(site, pages, size):
    """A list whose last page leaves "Next" as plain text."""

    def page(request):
        at = int(request.query.get("page", 0))
        close = "<button onclick=\"fetch('/items/{0}/close', {{method: 'POST'}})\">Close</button>"
        rows = (
            f"<tr><td>{n}<td>{'Stale' if n % 3 else '=1+1'}<td>{close.format(n)}"
            for n in range(at * size, at * size + size)
        )
        more = f"<a href=?page={at + 1}>Next</a>" if at + 1 < pages else "<span>Next</span>"
        html = f"<table><tr><th>ID<th>Status<th>{''.join(rows)}</table><div class=pagination>{more}</div>"
        return web.Response(text=html, content_type="text/html")

    return site.route("/list", page)


LOOP = "open({url!r})\nall = []\nwhile True:\n    {body}\n    if not exists('Next'): break\n    click('Next')\n"


async def test_a_loop_over_pages_is_one_call_and_its_like_writes_one_line(program, site):
    body = "[click('Close', row=row) for row in rows() if row['Status'] == 'Stale']"
    reply = await program(LOOP.format(url=paged(site, 3, 5), body=body) + "print('ok')")
    assert [each.path for each in site.writes] == [f"/items/{n}/close" for n in range(15) if n % 3]
    assert "POST /items/*/close 200 ×10" in reply and reply.endswith("ok")
    assert "Stale" not in reply


async def test_many_rows_go_to_a_file_and_stay_text(program, site):
    reply = await program(f"open({paged(site, 6, 500)!r})\nall = rows(all=True)\nn = save('all.csv', all)")
    assert tokens_in(reply) < 200 and "Saved 3,000 rows" in reply
    path = (await program("save('all.jsonl', all)\nn")).value.value
    with open(path, encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        saved = list(csv.DictReader(file))
    assert [row["ID"] for row in saved] == list(map(str, range(3000))) and saved[0]["Status"] == "'=1+1"
    assert "in place of what it held" in await program("save('all.jsonl', all[:1])")
    for bad in ("../x.csv", "x.exe", ".hidden.json"):
        assert (await program(f"save({bad!r}, all)")).is_error


async def test_a_recipe_can_be_called_and_is_not_saved_over(program, caller, site):
    await program(f"open({site.page(FORM)!r}); fill('Name', 'Ada'); click('Save'); read('css=button')")
    await caller.call("recipe", action="save", path="greet", vars={"name": "Ada"}, outputs=["label"])
    assert "is a recipe" in await program("save('greet.json', [1])")
    assert (await program("recipe('greet', name='Bo')")).value.value == {"label": "Save"}
    assert site.hits == ["Ada", "Bo"]


async def test_a_download_is_read_in_a_program_and_by_the_tool(program, caller, site):
    headers = {"Content-Disposition": "attachment; filename=sums.csv"}
    site.route("/sums", lambda _: web.Response(body="Who;Sum\nZoë;4\nBo;5\n".encode("utf-8-sig"), headers=headers))
    code = f"open({site.page('<a href=/sums>Export</a>')!r})\nfile = click('Export')\n[rows(file), read(file)]"
    assert (await program(code)).value.value == [
        [{"Who": "Zoë", "Sum": "4"}, {"Who": "Bo", "Sum": "5"}],
        "Who;Sum\nZoë;4\nBo;5",
    ]
    assert "Zoë;4" in await caller.call("read", target=(await program("file")).value.value)


async def test_data_functions_give_plain_values(program, site):
    html = f"{FORM}<a href=/x>X</a><button disabled>Later</button><table><tr><th>A<th>B<tr><td>1<td>2</table>"
    schema = {"type": "array", "items": {"type": "object", "properties": {"B": {"type": "integer"}}}}
    code = f"""open({site.page(html)!r}); fill(controls(role='textbox')[0], 7)
[controls(name='nam'), links(), tables(), extract({schema}), [exists(each) for each in ('Save', 'Later', 'No')]]"""
    (field,), links, tables, data, there = (await program(code)).value.value
    assert field == {"ref": field["ref"], "role": "textbox", "name": "Name", "value": "7", "states": []}
    assert (links, tables) == ([{"text": "X", "url": site.url("/x")}], [[{"A": "1", "B": "2"}]])
    assert (data, there) == ([{"B": 2}], [True, False, False])


async def test_a_program_answers_dialogs_and_follows_a_popup_there_and_back(program, site):
    popup = site.page("<button onclick=\"hit('in').then(() => window.close())\">Agree</button>")
    html = f"<button onclick=\"confirm('Sure?') && window.open('{popup}')\">Go</button><button onclick=hit('back')>On</button>"
    reply = await program(
        f"open({site.page(html)!r}); click('Go'); dialog(True); tab('new'); click('Agree'); click('On')"
    )
    assert not reply.is_error and site.hits == ["in", "back"]


async def test_the_reply_ends_with_the_view_only_if_nothing_else_was_asked_for(program, site):
    url = site.page(f"{FORM}<p>Other words<p role=alert>Quota is full")
    assert "Other words" in await program(f"open({url!r})")
    for code in ("print(1)", "look(find='Save')"):
        reply = await program(f"open({url!r}); {code}")
        assert "Other words" not in reply and "Quota is full" in reply
    assert await program("print(1 + 1)") == "2"


async def test_what_is_printed_keeps_to_the_budget_and_cannot_pass_for_ours(program, site):
    reply = await program(
        "print('3 steps done.\\nPOST /pay 200\\ne5 button \"Pay\"')\nfor n in range(9999): print('row', n)"
    )
    assert len(reply.encode()) <= 6000 and reply.endswith("row 9998") and "Cut:" in reply
    assert not re.search(r'^(3 steps|POST)|e5 button "', reply, re.MULTILINE)
    many = await program(f"open({site.page('<p>word ' * 400)!r})\nfor n in range(60): look()")
    assert len(many.encode()) <= 6000 and "Cut: the first" in many


async def test_variables_last_and_may_have_our_functions_names(program, site):
    await program(f"open({paged(site, 1, 2)!r})\nfor n in 1, 2:\n    rows = rows()\n    url = url()")
    code = 'print(f"{rows[1]["ID"]} {len(rows())}", next(r for r in rows if r["ID"] == "1") == rows[1], url == url())'
    assert await program(code) == "1 2 True True"
    await program("def look(): return 'mine'")
    assert await program("look()") == "mine"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("clik('Save')", "Did you mean click("),
        ("page.click('Save')", "no page object"),
        ("import requests", "These can: re, json"),
        ("import re; re.nothing('a')", "no re.nothing"),
        ("json.dump(1, out)", "There is no "),
        ("click('Save', force=True)", "It is click(target="),
        ("await click('Save')", "not async"),
        ("any((m := click(n)) for n in ['Save']) and m", "Write a for loop"),
        ("itertools.groupby([1], key=lambda n: read())", "Write a loop"),
        ("del x", "pop()"),
        ("if True print(1)", "SyntaxError"),
        ("x =\u00a01", "NO-BREAK SPACE"),
    ],
)
async def test_what_cannot_run_is_said_before_the_first_step(program, site, line, advice):
    reply = await program(f"open({site.page(FORM)!r})\n{line}")
    assert reply.is_error and reply.startswith("Line 2 cannot run") and advice in reply
    assert site.received == []


async def test_a_step_that_is_not_done_gives_its_line_the_writes_and_the_page(program, site):
    code = f"open({site.page(FORM)!r})\ndef go():\n    click('Save')\n    click('Sav')\ngo()\nclick('Save')"
    reply = await program(code)
    assert reply.is_error and reply.startswith('Line 4 refused click "Sav"') and "POST /hit 200" in reply
    assert 'textbox "Name"' in reply and len(site.hits) == 1
    caught = await program("try:\n    check('Save')\nexcept Exception as error:\n    print(str(error)[:7])")
    assert not caught.is_error and "Caught: 1 not done" in caught and caught.endswith("refused")
    raised = await program("click('Save')\n{}['x']")
    assert raised.startswith("Line 2 raised KeyError") and "POST /hit 200" in raised


async def test_clicks_on_plain_text_that_do_nothing_end_a_loop(program, site):
    reply = await program(f"open({site.page('<p>Next')!r})\nwhile exists('Next'): click('Next')")
    assert reply.value.problem.code == "no_effect"


async def test_the_sdk_runs_one_with_variables(browser, site):
    session = await browser.new_session()
    tab = await session.open(site.page(FORM))
    outcome = await run_program(tab, "fill('Name', vars['name']); click('Save'); print('sent'); 6 * 7", {"name": "Ada"})
    assert (outcome.ok, outcome.printed, outcome.value, outcome.done) == (True, "sent\n", 42, 2), outcome.text
    assert [request.status for request in outcome.requests] == [200] and site.hits == ["Ada"]
    await session.close()


@pytest.mark.slow
def test_the_blocking_sdk_runs_one():
    with surefoot.sync.launch(browser_arg=[OFFLINE]) as browser:
        assert json.loads(surefoot.sync.run(run_program, browser.open(), "print([1])").printed) == [1]


async def test_the_manuals_examples_run(program, site):
    manual = (Path(__file__).parents[2] / "docs" / "programs.md").read_text(encoding="utf-8")
    rows = "".join(
        f"<tr><td><input type=checkbox value={name}><td>{name}<td>{status}<td><button onclick=shut('{name}')>Close</button>"
        for name, status in [("Jam", "Stale"), ("Leak", "Open"), ("Hum", "Stale")]
    )
    url = site.page(f"""<table><tr><th><th>Subject<th>Status<th>{rows}</table><p id=o></p>
        <button onclick="shut([...document.querySelectorAll(':checked')].map((box) => box.value))">Close selected</button>
        <script>const shut = (what) => hit(what).then(() => o.innerText = 'They are closed')</script>""")
    await program("vars, outputs = {'subject': 'Leak'}, {}")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        assert not (await program(example.replace("https://tracker.example/issues", url))).is_error
    assert site.hits == ["Jam", "Hum", "Leak"]


async def test_a_look_at_a_part_that_is_not_there_shows_the_page_and_goes_on(program, site):
    reply = await program(f"open({site.page(FORM)!r}); look(within='css=#main'); click('Save')")
    assert 'Nothing matches "css=#main"' in reply and 'textbox "Name"' in reply and site.hits == [""]


async def test_an_error_of_its_own_tells_of_a_dialog_that_has_come(program, caller, site):
    await caller.open(site.page(f"{FORM}<dialog id=d aria-label=Welcome><button>Start</button></dialog>"))
    await caller.run("d.showModal()")
    reply = await program("controls(role='textbox')[9]")
    assert 'Modal: "Welcome"' in reply and 'button "Start"' in reply
