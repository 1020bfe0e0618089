"""Audits, comparisons and locators, in both directions."""

import json
import re
import sys

import pytest
from aiohttp import web
from playwright.async_api import async_playwright

from surefoot import click
from surefoot.cdp.provision import ensure_browser
from surefoot.engine.features.develop import audits
from tests.support.tokens import tokens_in

BIG = "style='width: 80px; height: 40px'"
LAYOUTS = {
    "a wide box": ("<main><div id=x style=width:2000px><p>Words</div></main>", ["overflow"]),
    "a long word": (f"<main><p id=x>{'w' * 300}</main>", ["overflow"]),
    "a row too full": (f"<div id=x style=display:flex>{'<p style=min-width:600px>Part</p>' * 3}</div>", ["overflow"]),
    "a panel that scrolls": (
        "<div style=overflow:auto><p style=width:2000px>Wide <button style=float:right>On</button></div>",
        [],
    ),
    "clipped text": (
        "<p id=x style='width: 60px; overflow: hidden; white-space: nowrap'>A rather long title</p>",
        ["clipped"],
    ),
    "text for screen readers": (
        "<p style='position: absolute; width: 1px; height: 1px; overflow: hidden'>Unseen words",
        [],
    ),
    "overlap": (
        f"<button {BIG}>One</button><span style=margin-left:-40px><button id=x {BIG}>Two</button></span>",
        ["overlap"],
    ),
    "a button in a field": (
        "<input style='width: 300px; height: 40px'><button style='margin-left: -35px; width: 30px; height: 30px'>x</button>",
        [],
    ),
    "off screen": (
        "<p style=overflow:hidden><button id=x style='position: relative; left: -200px'>Lost</button>",
        ["off-screen"],
    ),
    "a skip link": ("<a href=#main style='position: absolute; left: -9999px'>Skip</a>", []),
    "a tiny button": (
        "<button id=x style='width: 12px; height: 12px; padding: 0' aria-label=Close></button>",
        ["tap-size"],
    ),
    "ordinary controls": (
        "<p>See <a href=/a>a</a>. <label><input type=checkbox> Yes</label> <button>Go</button> <input>",
        [],
    ),
    "a broken image": ("<img id=x src='/a.png?status=404' alt=Logo>", ["broken-image"]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.same_tab
async def test_a_layout_audit_names_the_element_to_blame_and_nothing_sound(caller, site, layout):
    html, rules = LAYOUTS[layout]
    view = await caller.open(site.page(html))
    findings = (await caller.call("develop", action="audit", value="layout")).value.findings
    assert [(each.rule, each.selector[-2:]) for each in findings] == [(rule, "#x") for rule in rules]
    assert ("scrolls sideways" in view) == (rules == ["overflow"])


@pytest.mark.every_transport
async def test_an_accessibility_audit_is_short_has_refs_and_says_what_is_new(caller, site):
    faults = "<input class='field wide'><img src=/a.png><a href=/a></a><p style='color: oklch(0.9 0 0)'>Pale</p><select></select>"
    policy = "<meta http-equiv=Content-Security-Policy content=\"script-src 'unsafe-inline'\">"
    await caller.open(site.page(f"{policy}<button id=b onclick=hit('it') {BIG}></button>{faults * 30}"))
    reply = await caller.call("develop", action="audit", value="accessibility")
    assert tokens_in(reply) <= 600 and reply.splitlines()[1].startswith("critical") and "color-contrast ×30" in reply
    await caller.do(click(next(each.control.ref for each in reply.value.findings if each.rule == "button-name")))
    await caller.run("b.textContent = 'Named'; b.insertAdjacentHTML('afterend', '<h1></h1>')")
    reply = await caller.call("develop", action="audit", value="accessibility")
    assert "button-name" in reply.splitlines()[0] and site.hits == ["it"]
    assert "empty-heading" in [each.rule for each in reply.value.findings if each.new]


async def test_without_its_extra_the_accessibility_audit_says_how_to_add_it(caller, site, monkeypatch):
    await caller.open(site.page("<button></button>"))
    audits._axe_source.cache_clear()
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "axe_playwright_python", None)
        reply = await caller.call("develop", action="audit", value="accessibility")
        assert reply.is_error
        assert re.search(r'needs the audit extra\. Run: .* pip install "axe-playwright-python\S+"$', reply)
        assert not (await caller.call("develop", action="audit", value="layout")).is_error
    assert "button-name" in await caller.call("develop", action="audit", value="accessibility")


@pytest.mark.every_transport
async def test_a_speed_audit_blames_the_request_the_element_and_the_line(caller, site, transport):
    site.route(
        "/slow.js",
        lambda _: web.Response(
            text="\nfunction crunch() { for (const t = Date.now(); Date.now() < t + 400; ); }\ncrunch()",
            content_type="text/javascript",
        ),
    )
    await caller.open(
        site.page(
            "<script src=/slow.js?delay=200></script><h1>Tea of the day</h1><button onclick=crunch()>Sum</button>"
        )
    )
    await caller.do(click("Sum"))
    reply = await caller.call("develop", action="audit", value="speed", path="load.json")
    lines = {line.split()[0]: line for line in reply.splitlines()}
    assert "Tea of the day" in lines["LCP"] and "/slow.js" in lines["LCP"] and '"Sum"' in lines["INP"]
    assert re.search("cannot profile" if transport == "extension" else r"in crunch at \S+slow.js\S*:2", lines["Long"])
    trace = json.loads(caller.workspace.browser.files.resolve("load.json").read_text(encoding="utf-8"))
    names = {each["name"] for each in trace["traceEvents"]}
    assert "EvaluateScript" in names and ("TracingStartedInBrowser" in names or transport == "extension")


@pytest.mark.every_transport
async def test_a_comparison_is_steady_and_names_what_changed_and_not_what_followed(caller, site, transport):
    async def compare(**more):
        return await caller.call("develop", action="compare", path=f"page-{transport}.png", **more)

    spin = "<style>@keyframes spin { to { rotate: 1turn } } i { display: inline-block; animation: spin 0.7s infinite }</style>"
    await caller.open(
        site.page(f"{spin}<i>Wait</i><input autofocus><div id=card><h2>Tea</h2><p id=price>$4</p></div><p id=old>Old")
    )
    assert "Stored" in await compare()
    assert all(["No difference" in await compare() for _ in range(3)])
    await caller.run("card.style.color = 'red'; price.innerText = '$5'; old.remove()")
    reply = await compare()
    assert [(each.rule, each.selector) for each in reply.value.findings] == [
        ("restyled", "div#card"),
        ("reworded", "p#price"),
        ("gone", "p#old"),
    ]
    assert "color rgb(0, 0, 0) → rgb(255, 0, 0)" in reply and reply.images
    assert "Stored" in await compare(value="update") and "No difference" in await compare()
    assert await caller.run("document.getAnimations()[0].playbackRate") == 1


async def test_a_file_that_is_no_picture_is_not_replaced(caller, site):
    (file := caller.workspace.browser.files.writable("notes.png")).write_text("Mine")
    await caller.open(site.page("Hello"))
    assert (await caller.call("develop", action="compare", path="notes.png", value="update")).is_error
    assert file.read_text() == "Mine"


async def test_a_locator_matches_only_its_element_in_playwright(caller, site):
    row = "<tr><td>{}<td><button data-n={}>Edit</button>"
    frame = site.page("<button data-n=9>Save</button>", host="localhost")
    url = site.page(f"""<button data-n=0>Save</button><button>Save "all"</button><label>PIN <input type=password name=pin data-n=1></label>
      <table>{row.format("INV-2", 2)}{row.format("INV-20", 3)}</table><p data-n=4>Plain\\ words</p><a href=/a data-n=5>More</a>
      <a href=/b data-n=6>More</a><div onclick=1 data-testid=card data-n=7><b>Two</b> parts</div><h2 data-n=8>Total</h2><iframe src={frame}></iframe>""")
    await caller.open(url)
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=ensure_browser())).new_page()
        await page.goto(url)
        written = []
        for n in range(10):
            written.append(await caller.call("develop", action="locator", target=f"css=[data-n='{n}']", value="python"))
            assert await eval(written[-1], {"page": page}).get_attribute("data-n", timeout=10_000) == str(n)
    assert written[3] == 'page.locator("tr", has_text="INV-20").get_by_role("button", name="Edit", exact=True)'
    assert (
        await caller.call("develop", action="locator", target="Total")
        == 'page.getByRole("heading", { name: "Total", exact: true })'
    )


async def test_a_program_has_the_same_actions(caller, site):
    url = site.page("<p id=o style=width:3000px></p><script>fetch('/a').then((r) => o.innerText = r.status)</script>")
    code = f"develop('mock', '/a', status=500); open({url!r}); found = develop('audit', 'layout'); print(read(), found[0]['selector'])"
    reply = await caller.call("program", code=code)
    await caller.workspace.programs.close()
    assert "serious overflow" in reply and reply.endswith("500 p#o")
