"""Replies leave out what the caller has seen, and never what is news."""

import pytest

from surefoot import click, fill
from tests.support.site import ref

MENU = "".join(f"<li><a href=/{name}>{name} overview</a>" for name in ("Sales", "Stock", "Staff", "Setup"))
PROSE = "".join(f"<p>Paragraph {n} says little." for n in range(12))


async def test_menus_are_shown_once_and_can_still_be_named(caller, site):
    def page(body, path=None, menu="", host="127.0.0.1"):
        return site.page(f"<nav><ul>{MENU}{menu}</ul></nav><main>{body}</main>", path, host)

    page("<h1>Our stock</h1>", "/Stock")
    assert "Sales overview" in await caller.open(page("<h1>Home</h1>"))
    second = await caller.open(page("<h1>News</h1>", menu="<li><a href=/x>Drafts</a><li role=alert>Signed out"))
    assert "Sales overview" not in second and "Menus: as before" in second
    assert "Drafts" in second and "Signed out" in second
    assert "Our stock" in await caller.do(click("Stock overview"))
    assert "Sales overview" in await caller.call("observe")
    assert "Sales overview" in await caller.open(page("<h1>Another site</h1>", host="localhost"))


async def test_a_refusal_shows_what_explains_it_and_not_the_page_again(caller, site):
    view = await caller.open(site.page(f"<input aria-label=Email required>{PROSE}<button disabled>Join</button>"))
    reply = await caller.act(click(ref(view, "Join")))
    assert reply.states == ["refused"] and 'textbox "Email"' in reply and "Paragraph 5 " not in reply


async def test_a_refusal_on_a_page_that_was_not_seen_shows_that_page(caller, site):
    await caller.open(site.page(f"<a href={site.page(PROSE)}>On</a>"))
    reply = await caller.act(click("On"), fill("css=[", "x"))
    assert reply.states == ["done", "refused"] and "Paragraph 5 " in reply


@pytest.mark.parametrize(
    ("html", "find", "said", "narrowed"),
    [
        ("<p role=alert>Card declined</p><button>Pay</button>", "Pay", "Card declined", True),
        ("<p><button>Pay</button>" * 9, "Pay", "More: 5", True),
        ("<button>Pay</button>", "Refund", '"Refund"', False),
        ("<dialog id=d><button>Pay</button></dialog><script>d.showModal()</script>", "Pay", "find was set aside", None),
    ],
)
async def test_find_is_never_ignored_or_cut_in_silence(caller, site, html, find, said, narrowed):
    reply = await caller.open(site.page(PROSE + html), find=find)
    assert said in reply and ("Paragraph 5 " in reply) == (narrowed is False)


async def test_a_lists_citations_take_little_of_a_typed_read(caller, site):
    await caller.open(
        site.page("<table><tr><th>Item<th>Price" + "".join(f"<tr><td>Tea {n}<td>{n}" for n in range(100)))
    )
    reply = await caller.call("read", fields=[{"item": "string", "price": "number"}])
    assert '"Tea 99"' in reply and len(reply.partition("From:")[2]) < len(reply) / 20


async def test_a_programs_view_gives_menus_and_like_rows_by_their_names(program, site):
    rows = "".join(
        f"<tr><td><input type=checkbox aria-label=Pick {'checked' * (n == 5)}><td><a href=/t{n}>Tea {n}</a><td>{n} kg"
        f"<td><input aria-label=Note><td><button aria-label='Drop Tea {n}' onclick=hit({n})>x</button>"
        for n in range(8)
    )
    url = site.page(f"<nav><ul>{MENU}<li><input aria-label=Search></ul></nav><main><table>{rows}</table></main>")
    reply = await program(f"open({url!r}); look()")
    assert "Sales overview | Stock overview" in reply and 'textbox "Search"' in reply
    assert 'link "Tea 1"' in reply and "| [Tea 7] | 7 kg" in reply and "Drop Tea 7" not in reply
    assert 'checkbox "Pick" checked' in reply and reply.count('textbox "Note"') == 8
    assert "Sales" not in await program(f"click('Drop Tea 7'); open({url!r}); look()") and site.hits == ["7"]


async def test_a_name_is_held_to_its_row_only_until_the_program_has_moved_on(program, caller, site):
    url = site.page(
        "<div><b id=b>Order 1</b> <button onclick=hit(b.innerText)>Pay</button></div><p><a href=# onclick=\"b.innerText = 'Order 3'\">Next</a>"
    )
    await program(f"open({url!r}); look()")
    await caller.run("b.innerText = 'Order 2'")
    assert "send the step again" in await program("click('Pay')")
    assert not (await program("click('Pay'); click('Next'); click('Pay')")).is_error
    assert site.hits == ["Order 2", "Order 3"]


async def test_a_programs_view_counts_the_later_rows_of_a_long_list(program, site):
    rows = "".join(
        f"<tr><td><a href=/t{n}>Tea number {n}</a><td>{n} kg in the store<td>From the far hills" for n in range(30)
    )
    reply = await program(f"open({site.page(f'<table>{rows}</table>')!r}); look()")
    assert f"and {30 - reply.count('far hills')} more rows" in reply and "Tea number 29" not in reply


async def test_a_programs_view_names_the_rest_of_a_long_form(program, site):
    fields = "".join(f"<p style=height:300px><label>Part {n} <input></label> {'Some help. ' * 60}" for n in range(12))
    reply = await program(
        f"open({site.page(f'<form>{fields}<button>Store</button></form><input aria-label=Apart>')!r}); look()"
    )
    assert 'goes on with "Part 3"' in reply and '"Part 11", "Store".' in reply and len(reply) < 900


async def test_a_programs_view_leaves_out_what_a_layer_covers_and_runs_links_together(program, site):
    links = "".join(f"<p><a href=/t{n}>Tea {n}</a>" for n in range(8))
    assert "[Tea 1] [Tea 2]" in await program(f"open({site.page(links)!r}); look()")
    layer = "<div style='position: fixed; inset: 0; background: #0008'><button>Agree</button></div>"
    reply = await program(f"open({site.page(links + layer)!r}); look()")
    assert 'button "Agree"' in reply and "Modal:" in reply and "Tea" not in reply
    reply = await program(f"open({site.page(links + layer.replace('<button>Agree</button>', 'Wait'))!r}); look()")
    assert "8 lines under this, covered" in reply and "Tea" not in reply
