"""Reading real pages in a real browser."""

import re

import pytest
from aiohttp import web

import surefoot
from surefoot.engine.observe.reading import Link, Table
from surefoot.errors import PolicyError
from surefoot.render.reading import render_reading
from tests.reading.pdfs import make_pdf
from tests.support.caller import OFFLINE

ARTICLE = """
<header><a href="/">Acme</a> <a href="/shop">Shop</a></header>
<nav><a href="/returns">Returns desk</a></nav>
<main>
  <h1>Kettles <a href="#top">here</a></h1>
  <p>Boil <b>fast </b>with <code>max()</code>,
    see <a href="/care (new)">the <i>care</i> guide</a>.<br>Was <del>$9</del>.</p>
  <ol start="3"><li>Fill<ul><li>Cold</li></ul></li><li><p>Wait</p></li></ol>
  <pre>if hot:\n    pour()</pre>
  <blockquote>Good.</blockquote>
  <p hidden>gone</p><p style="opacity:0">gone</p><p style="font-size:0">gone</p>
  <p style="position:absolute;left:-9999px">gone</p><div style="height:0;overflow:hidden">gone</div>
  <p style="visibility:hidden">gone <span style="visibility:visible"># Shown</span></p>
  <details><summary>Warranty</summary>gone</details>
</main>
<footer>Phone 555 0100</footer>
"""


async def test_markdown_is_the_visible_main_content(show):
    reading = await (await show(ARTICLE)).read()
    assert reading.text == (
        "# Kettles here\n\n"
        "Boil **fast** with `max()`, see [the care guide](/care%20%28new%29).\nWas ~~$9~~.\n\n"
        "3. Fill\n  - Cold\n4. Wait\n\n"
        "```\nif hot:\n    pour()\n```\n\n"
        "> Good.\n\n"
        "\\# Shown\n\n"
        "Warranty (collapsed)"
    )
    assert "Left out: menus" in render_reading(reading)


async def test_what_markdown_leaves_out_can_still_be_reached(show):
    tab = await show(ARTICLE)
    assert "555 0100" in (await tab.read(query="phones")).text
    assert "Returns desk" in (await tab.read(target="css=body", format="text")).text
    links = (await tab.read(format="links")).links
    assert Link("Returns desk", links[0].url + "returns") in links


async def test_an_application_keeps_what_is_outside_its_main(show):
    tab = await show("""
        <div class="has-sidebar"><main><h1>Order</h1><label>Note <input value="Ring twice"></label></main>
        <aside>Total <span style="display:inline-block">$42</span>due</aside>
        <div class="sidebar"><a href="/a">Settings</a></div>
        <table><tr><td><h2>Status</h2></td><td>Packed</td></tr></table></div>""")
    text = (await tab.read()).text
    assert all(part in text for part in ("Note [Ring twice]", "Total $42 due", "## Status", "Packed"))
    assert "Settings" not in text


async def test_frames_shadow_roots_and_deep_trees_are_read_in_place(show, site):
    other_site = site.page("<p>two</p>", host="localhost")
    tab = await show(f"""
        <p>one</p><iframe src="{other_site}"></iframe><div id="host"><p>four</p></div><div id="deep"></div>
        <script>host.attachShadow({{mode: "closed"}}).innerHTML = "<p>three</p><slot></slot>"</script>
        <script>let at = deep;
        for (let n = 0; n < 900; n++) at = at.appendChild(document.createElement("div")); at.append("five")</script>""")
    assert (await tab.read()).text.split() == ["one", "two", "three", "four", "five"]


async def test_tables_have_their_spans_resolved(show):
    tab = await show("""
        <table><caption>Fares</caption>
        <tr><th rowspan=2>Route<th colspan=2>Price<tr><th>Adult<th>Child
        <tr><td rowspan=2>A|B<td>4<td>2<tr><td colspan=2>free<tr hidden><td>gone<tr><td>C</table>
        <div role=grid aria-rowcount=100><div role=row><div role=columnheader>Id</div></div>
        <div role=row><div role=gridcell>7</div></div></div>""")
    reading = await tab.read(format="tables")
    rows = (("A|B", "4", "2"), ("A|B", "free", "free"), ("C", "", ""))
    assert reading.tables == (
        Table("Fares", ("Route", "Price / Adult", "Price / Child"), rows),
        Table("", ("Id",), (("7",),)),
    )
    assert "| A\\|B | 4 | 2 |" in reading.text
    assert "not drawn (98)" in render_reading(reading)


async def test_a_long_table_is_paged_under_its_header(show):
    tab = await show("<table><tr><th>番号<th>名前" + "".join(f"<tr><td>{n}<td>やかん" for n in range(200)) + "</table>")
    seen, cursor = [], None
    while cursor or not seen:
        reading = await tab.read(cursor=cursor, budget=1500)
        assert reading.text.startswith("| 番号 | 名前 |\n|---|---|\n")
        assert len(render_reading(reading).encode()) <= 1500
        seen += map(int, re.findall(r"\| (\d+) ", reading.text))
        cursor = reading.cursor
    assert seen == list(range(200))


async def test_a_query_in_chinese_is_held_to_tokens_and_not_bytes(show):
    tab = await show("".join(f"<h2>第{n}章</h2><p>{'退货需要在七天内申请。' * 9}</p>" for n in range(30)))
    reading = await tab.read(query="怎么退货")
    assert 100 < len(re.findall("[\u4e00-\u9fff]", reading.text)) < 400
    assert reading.cursor


async def test_no_format_shows_a_password_a_hidden_value_or_a_data_url(show):
    tab = await show(f"""
        <form style="color:rgb(1,2,3)"><input type=password value=MARKER data-copy=MARKER>
        <input autocomplete=current-password value=MARKER><input type=hidden name=state value=MARKER>
        <iframe srcdoc="<input type=password value=MARKER>"></iframe><script>"MARKER"</script>
        <a href="data:text/plain,{"x" * 100}MARKER">Save &lt;it&gt;</a></form>""")
    for format in ("markdown", "text", "links", "tables", "html"):
        assert "MARKER" not in repr(await tab.read(format=format))
    html = (await tab.read(format="html", target="css=form")).text
    assert "color: rgb(1, 2, 3)" in html
    assert '<input type="password">' in html
    assert '<a href="data:text/plain,…">Save &lt;it&gt;</a>' in html


async def test_a_pdf_in_a_tab_is_read_as_text(browser, site, caller):
    pdf = make_pdf(["The rent is due monthly."], ["The deposit is 900 euros."])
    tab = await browser.open(site.route("/lease.pdf", lambda _: web.Response(body=pdf, content_type="application/pdf")))
    assert (await tab.read(query="deposit")).text == "## Page 2\nThe deposit is 900 euros."


async def test_a_secret_is_never_read_even_with_markup_inside_it(site, tmp_path):
    secrets = tmp_path / "secrets.toml"
    secrets.write_text(f'[key]\nvalue = "sesame<4711>"\norigins = ["{site.url("")}"]\n')
    async with surefoot.launch(secrets=secrets, browser_arg=[OFFLINE]) as browser:
        tab = await browser.open(site.page("<p>Key: <a href='/x'><b>sesame</b>&lt;4711&gt;</a></p>"))
        for arguments in ({}, {"format": "links"}, {"query": "key"}):
            reading = await tab.read(**arguments)
            assert "[secret:key]" in reading.text
            assert "sesame" not in repr(reading)
        for arguments in ({"format": "html"}, {"fields": ["key"]}):
            with pytest.raises(PolicyError):
                await tab.read(**arguments)
