"""Pagers as sites really write them. Each list is read whole, or raises."""

import pytest
from aiohttp import web

SIZE, PAGES = 4, 3
PIXEL = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


def link(page, words, tag="a href=?p={}"):
    return f"<{tag.format(page)}>{words}</{tag.split()[0]}>" if 1 <= page <= PAGES else ""


def ways(page, back="previous", on="next", **how):
    return f"{link(page - 1, back, **how)} {link(page + 1, on, **how)}"


def numbers(page, each="{}", form="{}"):
    return " ".join(each.format(link(n, form.format(n)) if n != page else f"<b>{n}</b>") for n in range(1, PAGES + 1))


def form(page, control):
    return f"<form><input type=hidden name=p value={page + 1}>{control}</form>" * (page < PAGES)


SCRIPTED = "span style=cursor:pointer onclick=\"location='?p={}'\""
LAST_ROW = "<table>{head}{rows}<tr><th colspan=2>"
WHOLE = {
    "headers in the last row": lambda p: LAST_ROW + f"<table><tr><th>{link(p - 1, '<< previous')}<th>{link(p + 1, 'next >>')}</table></table>",
    "a spanning header": lambda p: LAST_ROW + ways(p) + "</table>",
    "numbers in a nested table": lambda p: "<table>{head}{rows}<tr><td colspan=2><table><tr>" + numbers(p, "<td>{}") + "</table></table>",
    "a table of its own": lambda p: "{list}<table><tr><th>" + ways(p) + "<tr><td>Per page: 4</table>",
    "the first row": lambda p: "<table><tr><td colspan=2>" + numbers(p) + "{head}{rows}</table>",
    "the caption": lambda p: "<table><caption>" + ways(p) + "</caption>{head}{rows}</table>",
    "only above": lambda p: "<p>" + ways(p, "« Previous", "Next »") + "</p>{list}",
    "outside main": lambda p: "<main>{list}</main><div>" + ways(p) + "</div>",
    "the footer": lambda p: "<main>{list}</main><footer><nav>" + numbers(p) + "</nav></footer>",
    "a layout table": lambda p: "<table><tr><td><a href=/>Home</a><td>{list}<tr><td><td>" + ways(p) + "</table>",
    "a heading that names the page": lambda p: f"<h2>Open{f' – page {p} of the list' * (p > 1)}</h2>" + "{list}" + ways(p),
    "a heading for each page's group": lambda p: f"<h2>{'ABC'[p - 1]}nn</h2>" + "{list}<p>" + numbers(p),
    "a worded button in a form": lambda p: "{list}" + form(p, "<input type=hidden name=do value=recent><button>Older changes</button>").replace("name=p ", "name=first "),
    "pictures": lambda p: "{list}" + ways(p, f"<img src={PIXEL} width=9 alt=Previous>", f"<img src={PIXEL} width=9 alt=Next>"),
    "a submit button": lambda p: "{list}" + form(p, "<input type=submit value='>'>"),
    "a picture button": lambda p: "{list}" + form(p, f"<input type=image src={PIXEL} width=9 title='Next page'>"),
    "plain text": lambda p: "{list}" + ways(p, tag=SCRIPTED),
    "brackets": lambda p: "{list}Page: " + numbers(p, form="[{}]"),
    "a count in the words": lambda p: "{list}" + ways(p, "Previous 4 tickets", "Next 4 tickets"),
    "a sentence": lambda p: "{list}" + ways(p, "Go to previous page of results", "Go to next page of results"),
    "brackets round words": lambda p: "{list}" + ways(p, "[Prev]", "[Next]"),
    "arrows of dashes": lambda p: "{list}" + ways(p, "<-- Prev", "Next -->"),
}  # fmt: skip
RAISES = {
    "ranges": lambda p: (
        "{list}" + " ".join(link(n, f"{4 * n - 3}-{4 * n}") if n != p else f"{4 * n - 3}-{4 * n}" for n in (1, 2, 3))
    ),
    "dots": lambda p: "{list}<p>1..4 out of 12</p>",
    "through": lambda p: "{list}<p>Tickets 1 through 4 of 12</p>",
    "a total outside main": lambda p: "<main>{list}</main><div>1–4 of 12</div>",
    "a dropdown": lambda p: "{list}Page <select onchange=\"location='?p='+value\"><option>1<option>2<option>3</select>",
    "a dropdown with a total": lambda p: "{list}Page <select><option>1<option>2<option>3</select> of 3",
    "a field": lambda p: "{list}Page <input value=1 size=2> of 3",
    "a dropdown of ranges": lambda p: "{list}<select><option>1 - 4<option>5 - 8<option>9 - 12</select>",
    "another heading": lambda p: f"<h2>{'More ' * (p > 1)}results</h2>" + "{list}" + ways(p),
    "show all": lambda p: "{list}<p>Showing the first 4 of 12 tickets.</p>",
}
ONE_PAGE = {
    "a column called Next": lambda p: "<table><tr><th><a href=?p=2>Next</a><th><a href=?p=3>Last</a>{rows}</table>",
    "a choice of sizes": lambda p: "{list}Per page <select><option>4<option>10<option>25</select>",
    "a choice of ages": lambda p: "{list}Age <select><option>1-17<option>18-64</select>",
    "a calendar": lambda p: "<p><a href=?from=2031-02-03&amp;next=1>Next</a></p>{list}",
    "a menu in the footer": lambda p: (
        "<main>{list}</main><footer><a href=/list?rev>Older versions</a> <a href=/>Home</a></footer>"
    ),
    "a quantity": lambda p: "{list}Copies <select><option>1<option>2<option>3</select>",
    "a site's footer": lambda p: (
        "<main>{list}</main><footer><a href=/about>More</a> <a href=/tips>Next steps</a></footer>"
    ),
}


async def read_with(program, site, layout):
    def page(request):
        number = int(request.query.get("p") or request.query.get("first", 1))
        rows = "".join(f"<tr><td>T{n}<td>Open" for n in range((number - 1) * SIZE, number * SIZE))
        html = layout(number).replace("{list}", "<table>{head}{rows}</table>")
        html = html.replace("{head}", "<tr><th>Id<th>Status").replace("{rows}", rows)
        return web.Response(text=f"<!doctype html><html lang=en><h1>Tickets</h1>{html}", content_type="text/html")

    return (await program(f"open({site.route('/list', page)!r})\nlen(rows(all=True))")).value


@pytest.mark.same_tab
@pytest.mark.parametrize("name", WHOLE)
async def test_a_pager_is_followed_wherever_it_stands(program, site, name):
    assert (await read_with(program, site, WHOLE[name])).value == SIZE * PAGES


@pytest.mark.same_tab
@pytest.mark.parametrize("name", RAISES)
async def test_a_list_that_goes_on_by_other_means_raises(program, site, name):
    assert (await read_with(program, site, RAISES[name])).problem.code == "list_incomplete"


@pytest.mark.same_tab
@pytest.mark.parametrize("name", ONE_PAGE)
async def test_what_only_looks_like_a_pager_is_left_alone(program, site, name):
    assert (await read_with(program, site, ONE_PAGE[name])).value == SIZE


@pytest.mark.parametrize(
    "below",
    ["<select name=do><option>Sil</select><p><button>Uygula</button>", "<p>10 items<p><a href=/hit>Dönüştür</a>"],
)
async def test_nothing_is_tried_on_a_guess_if_it_applies_choices_or_the_list_is_counted_out(program, site, below):
    rows = "".join(f"<tr><td>Ölçü {n}<td>Açık" for n in range(10))
    url = site.page(f"<form action=/hit><table><tr><th>Ad<th>Durum{rows}</table>{below}</form>")
    assert (await program(f"open({url!r})\nlen(rows(all=True))")).value.value == 10
    assert site.hits == []


async def test_a_way_back_that_writes_is_not_taken_for_the_start(program, site):
    url = site.page(
        "<table><tr><th>Id<th>Status<tr><td>T9<td>Open</table><form method=post action=/hit><button>Previous</button></form>"
    )
    reply = await program(f"open({url!r})\nrows(all=True)")
    assert reply.value.problem.code == "pager_writes" and "may begin before" in reply and site.hits == []


async def test_an_empty_list_is_not_the_form_below_it_or_the_menu_above(program, site):
    form = "<tr><td><label>{0}:</label><td><input name={0}>"
    add = f"<h2>Add</h2><table><tr><th>Field<th>Value{''.join(map(form.format, ('name', 'mail', 'city')))}</table>"
    users = site.page(f"<div><h2>Users</h2><div><table><tr><th>User<th>Mail</table><div>{add}</div></div></div>")
    menu = site.page("<header><ul><li><a href=/a>Register</a><li><a href=/b>Sign up</a></ul></header><main>Leer</main>")
    code = f"open({users!r})\nfound = [rows(within='Users'), rows(), len(rows(within='Add'))]\nopen({menu!r})\n[*found, rows()]"
    assert (await program(code)).value.value == [[], [], 3, []]


async def test_a_rows_link_that_waits_off_screen_for_a_hover_is_clicked(program, site):
    style = "<style>td div { position: relative; left: -9999em } tr:hover div { left: 0 }</style>"
    rows = "".join(f"<tr><td>T{n}<div><a href=# onclick=hit({n})>Trash</a></div><td>Open" for n in range(3))
    url = site.page(f"{style}<table><tr><th>Id<th>Status{rows}</table>")
    await program(f"open({url!r})\nfor row in rows()[1:]: click('Trash', row=row)")
    assert site.hits == ["1", "2"]


@pytest.mark.parametrize(
    ("pages", "column", "count"),
    [
        ("abcd efgh bijk", "Key", None),
        ("abcd efgh abcj", "Name", None),
        ("abcd efgh bijk", "Name", 12),
        ("aacd efgh acij", "Key", 12),
        ("abcd aefg ahij", "Key", 10),
    ],
    ids=["an id twice", "many twice", "one pair of twins", "twins on one page too", "pinned"],
)
async def test_a_record_that_comes_on_two_pages_is_told_from_twins(program, site, pages, column, count):
    def page(request):
        number = int(request.query.get("p", 1))
        rows = "".join(f"<tr><td>{each}<td>Open" for each in pages.split()[number - 1])
        total = f"<p>{4 * number - 3}–{4 * number} of 12</p>" * (count != 10)
        html = f"<table><tr><th>{column}<th>Status{rows}</table>{total}{ways(number)}"
        return web.Response(text=html, content_type="text/html")

    reply = await program(f"open({site.route('/list', page)!r})\nlen(rows(all=True))")
    assert reply.value.value == count and ("no steady order" in reply) == (count is None)


async def test_a_shell_around_an_empty_main_part_is_waited_out_and_its_menu_is_no_list(program, site):
    menu = "<div><ul><li><a href=/a>Dashboard</a><li><a href=/b>Settings</a></ul></div>"
    late = "setTimeout(() => m.innerHTML = '<table><tr><th>Id<th>Sum<tr><td>T1<td>5</table>', 300)"
    loading = site.page(f"{menu}<main id=m><button>Toggle menu</button></main><script>{late}</script>")
    empty = site.page(f"{menu}<main>Leer</main>")
    reply = await program(f"open({loading!r})\nfound = rows()\nopen({empty!r})\n[found, rows()]")
    assert reply.value.value == [[{"Id": "T1", "Sum": "5"}], []]


async def test_a_toast_over_the_next_button_is_waited_out(program, site):
    url = site.page("""<button onclick="t.hidden = false; setTimeout(() => t.hidden = true, 1250)">Save</button>
      <button onclick=hit(1)>Next one</button>
      <div id=t role=status hidden style="position: fixed; top: 0; width: 300px; height: 90px">Saved <button>×</button></div>""")  # fmt: skip
    await program(f"open({url!r})\nclick('Save'); click('Next one')")
    assert site.hits == ["1"]


@pytest.mark.same_tab
@pytest.mark.parametrize("total", [0, 1, 9])
@pytest.mark.parametrize(
    "row", ["<div class=x7 data-id={0}><p>T{0}<p>Open</div>", "<div><p><a href=/t/{0}>T{0}</a><p>Open</div>"]
)
async def test_a_plain_box_alone_on_its_page_is_read(program, site, row, total):
    def page(request):
        number = int(request.query.get("p", 1))
        rows = "".join(row.format(n) for n in range(total)[(number - 1) * SIZE : number * SIZE])
        html = f"<h1>Tickets</h1><div>{rows}</div><p>{ways(number) * (total > SIZE)}"
        return web.Response(text=f"<!doctype html><html lang=en>{html}", content_type="text/html")

    reply = await program(f"open({site.route('/list', page)!r})\n[each['title'] for each in rows(all=True)]")
    assert reply.value.value == [f"T{n}" for n in range(total)]


@pytest.mark.same_tab
@pytest.mark.parametrize(("total", "nothing"), [(9, ""), (8, ""), (8, "<p>No more tickets</p>")])
@pytest.mark.parametrize("row", ["<p>T{}</p>", "<div><b>T{}</b> Open</div>", "<div><p>T{}<p>Open</div>"])
async def test_a_last_row_is_known_by_its_place(program, site, row, total, nothing):
    def page(request):
        number = int(request.query.get("p", 1))
        rows = "".join(row.format(n) for n in range(total)[(number - 1) * SIZE : number * SIZE])
        html = f"<h1>Tickets</h1><div><h3>This week</h3>{rows or nothing}</div><p>{ways(number)}"
        return web.Response(text=f"<!doctype html><html lang=en>{html}", content_type="text/html")

    reply = await program(f"open({site.route('/list', page)!r})\n[each['title'][:2] for each in rows(all=True)]")
    assert reply.value.value == [f"T{n}" for n in range(total)]
