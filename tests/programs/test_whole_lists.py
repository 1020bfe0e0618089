"""`rows(all=True)` gives every record or raises, and presses nothing that writes."""

import pytest
from aiohttp import web

from surefoot import click
from tests.support.tickets import Tickets

TABLE = "<h1>Cart</h1><table><tr><th>Item<th>Sum<tr><td>Tea<td>12<tr><td>Milk<td>3</table>"
PAGE_BY_PAGE = """while True:
    for row in rows():
        if row['Status'] == 'Open': click('Close', row=row['Id'])
    if not exists('›'): break
    click('›')
print('finished')"""


async def whole(program, url, more=""):
    return await program(f"open({url!r})\nfound = rows(all=True)\n{more}\nlen(found)")


@pytest.mark.parametrize(
    ("kind", "proof"),
    [
        ("counted", "Read 7 rows over 3 pages, as the page counts them."),
        ("numbers", "Read 7 rows over 3 pages, up to the pager's end."),
        ("more", "Read 7 rows over 3 pages, up to the pager's end."),
        ("posted", "Also sent: 4 POSTs that only read."),
    ],
)
async def test_the_reply_says_how_it_knows(program, site, kind, proof):
    assert proof in await whole(program, Tickets(site, kind, 7, 3).url)


@pytest.mark.parametrize("kind", ["numbers", "counted", "more", "endless"])
@pytest.mark.parametrize("failures", [1, 99])
async def test_a_page_that_fails_is_read_again_or_raises_with_the_numbers(program, site, kind, failures):
    tickets = Tickets(site, kind, 8, 3)
    tickets.broken = lambda page: page == 3 and tickets.asked.count(3) <= failures
    reply = await whole(program, tickets.url)
    if failures == 1:
        assert reply.value.value == 8
    else:
        assert reply.value.problem.code == "list_incomplete" and "failed (500) after 6 rows" in reply


@pytest.mark.parametrize("kind", ["numbers", "counted"])
@pytest.mark.parametrize("times", [1, 99])
async def test_a_list_that_changes_while_it_is_read_is_read_again_or_raises(program, site, kind, times):
    tickets = Tickets(site, kind, 8, 3)

    def arrive(page):
        if page == 2 and len(tickets.all) < 8 + times:
            tickets.all.insert(0, {"Id": f"N{len(tickets.all)}", "Status": "Open"})

    tickets.broken = arrive
    reply = await whole(program, tickets.url)
    assert reply.value.value == 9 if times == 1 else reply.value.problem.code == "list_incomplete"


@pytest.mark.parametrize("kind", ["numbers", "arrows"])
@pytest.mark.parametrize("page", [2, 4])
async def test_a_row_that_moves_up_behind_the_reading_is_not_missed_though_no_total_tells(program, site, kind, page):
    tickets = Tickets(site, kind, 12, 3)

    def leave(asked):
        if asked == page and len(tickets.all) == 12:
            del tickets.all[1]

    tickets.broken = leave
    reply = await program(f"open({tickets.url!r})\n[row['Id'] for row in rows(all=True)]")
    assert reply.value.value == [each["Id"] for each in tickets.all]


@pytest.mark.parametrize(
    ("html", "told"),
    [
        (f"{TABLE}<p>1–2 of 9</p>", "2 rows came, and the page says 9"),
        (TABLE.replace("<table", "<table aria-rowcount=41"), "2 rows came, and the grid declares 40"),
        (TABLE.replace("<table", "<table aria-colcount=5"), "2 columns came, and the grid declares 5"),
        (f"{TABLE}<p>Page 1 of 3</p>", "it ended at page 1 of 3"),
        (TABLE.replace("<table", "<table aria-rowcount=3 aria-colcount=2"), None),
        (f"{TABLE}<p>Orders of 1-2 March 2026. Total: 15</p>", None),
        (f"{TABLE}<h2>Earlier</h2><table><tr><th>A<th>B<tr><td>1<td>2</table><p>1–1 of 9 <a href=?p=2>Next</a>", None),
    ],
)
@pytest.mark.same_tab
async def test_what_was_read_is_held_to_what_the_page_states(program, site, html, told):
    reply = await whole(program, site.page(html))
    assert told in reply if told else reply.value.value == 2


@pytest.mark.parametrize(
    ("below", "code"),
    [
        ("<form method=post action=/hit><button>Next</button></form>", "pager_writes"),
        ("<button onclick=hit(1)>Next</button>", "pager_writes"),
        ("<a href='/hit?csrf_token=9f2a77c1'>Next</a>", "pager_writes"),
        ("<p><button disabled>Undo</button><button onclick=hit(1)>Order</button></p>", "pager_writes"),
        ("<button onclick=hit(1)>Order</button> <button onclick=hit(1)>Next step</button>", None),
        ("<p>" + "".join(f"<button onclick=hit({n})>{n}</button>" for n in range(1, 6)), None),
        ("<a href=/chapter>Next</a>", None),
    ],
)
async def test_it_presses_nothing_that_writes_and_follows_no_other_sequence(program, caller, site, below, code):
    site.page(TABLE.replace("Cart", "Payment"), "/chapter")
    reply = await whole(program, url := site.page(TABLE + below))
    assert not site.hits and caller.tab.url == url
    assert reply.value.problem.code == code if code else reply.value.value == 2


async def test_a_session_that_ends_half_way_is_not_the_end_of_the_list(program, site):
    site.page("<h1>Sign in</h1><form><input type=password aria-label=Password><button>Log in</button></form>", "/login")
    site.route("/second", lambda _: web.Response(status=302, headers={"Location": "/login"}))
    assert "sign-in page" in await whole(program, site.page(f"{TABLE}<a href=/second>Next</a>"))


async def test_two_lists_that_could_be_meant_are_asked_about(program, site):
    url = site.page(
        "<h1>Ada</h1>" + "".join(TABLE.replace("h1>Cart</h1", f"h2>{each}</h2") for each in ("Due", "Paid"))
    )
    assert 'within: "Due" or "Paid"' in await whole(program, url)
    assert (await program("len(rows('Paid', all=True))")).value.value == 2


async def test_placeholders_are_waited_for_and_are_never_rows(program, site):
    grey = "<td><div style='width:80px;height:12px;background:#ddd'></div>" * 2
    table = f"<table><thead><tr><th>Id<th>Status<tbody id=b><tr>{grey}<tr>{grey}</table>"
    late = site.page(f"{table}<script>setTimeout(() => b.innerHTML = '<tr><td>T1<td>Open', 1500)</script>")
    assert (await program(f"open({late!r}); rows()")).value.value == [{"Id": "T1", "Status": "Open"}]
    assert (await program(f"open({site.page(table)!r}); rows()")).value.problem.code == "list_loading"


async def test_cells_that_fill_when_seen_and_columns_that_are_virtual(program, site):
    lazy = "".join(f"<tr><td>T{n}<td class=x>" for n in range(90))
    seen = "o = new IntersectionObserver((x) => x.forEach((e) => e.target.innerText = e.isIntersecting ? 'Open' : ''))"
    url = site.page(f"<table><tr><th>Id<th>Status{lazy}</table><script>{seen}; document.querySelectorAll('.x').forEach((e) => o.observe(e))</script>")  # fmt: skip
    assert (await program(f"open({url!r}); [row['Status'] for row in rows()]")).value.value == ["Open"] * 90
    wide = """<div id=g role=grid aria-colcount=9 style="width:700px;overflow:auto"><div id=i style="width:900px"></div></div>
    <script>(g.onscroll = () => i.innerHTML = [0, 1, 2].map((y) => `<div role=row aria-rowindex=${y + 1} style="height:20px;position:relative">`
      + [...Array(9).keys()].filter((x) => (x + 1) * 100 > g.scrollLeft && x * 100 < g.scrollLeft + 700).map((x) => `<span aria-colindex=${x + 1}
        role=${y ? 'gridcell' : 'columnheader'} style="position:absolute;left:${x * 100}px">${y ? y + '.' : 'C'}${x}</span>`).join('') + '</div>').join(''))()</script>"""
    found = (await program(f"open({site.page(wide)!r}); rows(all=True)")).value.value
    assert found == [{f"C{x}": f"{y}.{x}" for x in range(9)} for y in (1, 2)]


STRIP = """<div role=grid aria-colcount=COUNT><div id=down style="height:200px;width:420px;overflow:hidden auto">
<div id=side style="height:1240px;overflow:auto hidden"><div id=i style="width:900px;height:100%;position:relative"></div></div></div></div>
<script>near = (count, size, from, room) => [...Array(count).keys()].filter((n) => (n + 1) * size > from && n * size < from + room);
row = (y, cells) => `<div role=row aria-rowindex=${y + 1} style="position:absolute;top:${y * 40}px;height:40px">${cells}</div>`;
cell = (x, role, text, more = '') => `<span role=${role} aria-colindex=${x ? x + 2 : 1} ${more} style="position:absolute;left:${x * 100}px">${text}</span>`;
(down.onscroll = side.onscroll = () => { const xs = near(9, 100, side.scrollLeft, 420);
  i.innerHTML = row(0, cell(0, 'columnheader', 'All', 'aria-colspan=10')) + row(1, xs.map((x) => cell(x, 'columnheader', 'C' + x)).join(''))
  + near(31, 40, down.scrollTop, 200).filter((y) => y > 1).map((y) => row(y, xs.map((x) => cell(x, 'gridcell', y + '.' + x)).join(''))).join('')})()</script>"""


async def test_columns_that_scroll_apart_from_their_rows_are_read_for_every_row(program, site):
    """The second column is switched off, and leaves a gap in the numbers. One that is missing at the end is a loss."""
    found = (await program(f"open({site.page(STRIP.replace('COUNT', '10'))!r}); rows(all=True)")).value.value
    assert found == [{f"All / C{x}": f"{y}.{x}" for x in range(9)} for y in range(2, 31)]
    short = STRIP.replace("COUNT", "12").replace("1240px", "280px").replace("near(31", "near(7")
    assert "9 columns came, and the grid declares 12" in await whole(program, site.page(short))


async def test_it_pauses_and_goes_on(program, caller, site, monkeypatch):
    tickets = Tickets(site, "counted", 12, 2, "leaves")
    caller.workspace.over_mcp = True
    monkeypatch.setitem(vars(caller.workspace.settings), "pause_after", 1e-9)
    replies = [await whole(program, tickets.url, "click('Close', row=found[0])")]
    while replies[-1].startswith("Paused"):
        replies.append(await program())
    assert len(replies) > 8 and replies[-1].value.value == 12 and tickets.closed == ["T1"]


async def test_a_record_is_found_without_going_through_every_page(program, site):
    tickets = Tickets(site, "numbers", 60, 3, "leaves")
    await whole(program, tickets.url)
    tickets.asked.clear()
    assert not (await program("for row in found[30:57:9]: click('Close', row=row)")).is_error
    assert tickets.closed == ["T31", "T40", "T49"] and len(tickets.asked) <= 12


async def test_a_record_holds_through_our_own_write_and_not_through_anothers(program, site):
    tickets = Tickets(site, "counted", 6, 3)
    await whole(program, tickets.url, "click('Close', row=found[0]); click('Close', row=found[0])")
    tickets.all[4]["Status"] = "Urgent"
    del tickets.all[5]
    assert 'was "Open", and is "Urgent"' in await program("click('Close', row=found[4])")
    assert "on none of the list's pages" in await program("click('Close', row=found[5])")
    assert await program("print(exists('Close', row=found[5]), exists('Close', row=found[1]))") == "False True"
    tickets.broken = lambda page: page == 2
    assert "gave up" in await program("click('Close', row=found[3])") and tickets.closed == ["T1", "T1"]


@pytest.mark.parametrize("kept", [True, False])
async def test_ticks_are_not_dropped_in_silence_by_a_turn(program, site, kept):
    page = f"""<table><thead><tr><th><th>Id<tbody id=b></table><p><button id=p onclick=draw(0)>‹</button><button id=n onclick=draw(1)>›</button></p>
    <script>ticked = new Set(); draw = (at) => {{ {"" if kept else "ticked.clear();"} p.disabled = !at; n.disabled = at;
    b.innerHTML = [['A', 'B'], ['C', 'D']][at].map((id) => `<tr><td><input type=checkbox ${{ticked.has(id) ? 'checked' : ''}}
      onchange="ticked.add('${{id}}')"><td>${{id}}`).join('') }}; draw(0)</script><button onclick=hit([...ticked])>Send</button>"""
    reply = await whole(
        program, site.page(page), "for row in found[::2]: check(role='checkbox', row=row)\nclick('Send')"
    )
    assert site.hits == ["A,C"] * kept and (kept or reply.value.problem.code == "edits_lost")


@pytest.mark.parametrize("after", ["stays", "leaves"])
async def test_the_page_by_page_loop_is_warned_when_rows_move_behind_it(program, caller, site, after):
    await caller.open((tickets := Tickets(site, "counted", 9, 3, after)).url)
    reply = await program(PAGE_BY_PAGE)
    assert ("Warning: 3 rows moved up" in reply) == (after == "leaves") == (len(tickets.closed) < 9)
    assert "the list goes on" not in reply


async def test_plain_rows_says_when_the_list_goes_on(program, site):
    assert "rows() gave 3 of 7, and the list goes on" in await program(
        f"open({Tickets(site, 'counted', 7, 3).url!r}); rows()"
    )
    assert "goes on" not in await program(f"open({site.page(TABLE)!r}); rows()")


async def test_the_sdk_reads_a_whole_list_and_acts_on_its_records(caller, site):
    await caller.open((tickets := Tickets(site, "arrows", 7, 3, "leaves", start=2)).url)
    assert len(await caller.tab.rows()) == 3 and len(found := await caller.tab.rows(all=True)) == 7
    assert (await caller.tab.act(click("Close", row=found[0]))).ok and tickets.closed == ["T1"]
    assert (await caller.tab.act(click("Close", row=found[0]))).steps[0].code == "no_row"
