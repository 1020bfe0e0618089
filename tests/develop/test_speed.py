"""The speed audit, on pages that are slower than they first look, beside the web-vitals library."""

import pytest
from aiohttp import web

from surefoot import scroll
from surefoot.engine.features.develop import loading
from tests.support.web_vitals import WATCH

HEAD = f'<meta name=viewport content="width=device-width"><script>{WATCH}</script>'
HERO = "hero.innerHTML = '<h1 style=font-size:90px>Tea of the day</h1>'"
WORDS = "<p>Leaves from the hills, picked by hand.</p>" * 20


async def audit(caller):
    return await caller.call("develop", action="audit", value="speed")


async def agrees(caller, reply):
    theirs = await caller.run("vitals")
    assert theirs == pytest.approx({name: reply.value.data[name] for name in ("LCP", "CLS", "TTFB")})
    return theirs


def script(source):
    return lambda _: web.Response(text=source, content_type="text/javascript")


async def test_on_a_phone_an_early_shift_counts_as_much_as_a_late_one(caller, site):
    def shifting(ms):
        push = f"setTimeout(() => top_.style.height = '400px', {ms})"
        painted = f"new PerformanceObserver(() => {push}).observe({{type: 'paint', buffered: true}})"
        return site.page(f"{HEAD}<div id=top_></div>{WORDS}<script>{painted}</script>", "/shop")

    await caller.call("develop", action="emulate", value="Pixel 7")
    await caller.open(shifting(700))
    late = (await agrees(caller, await audit(caller)))["CLS"]
    shifting(0)  # Chromium says that this one follows input, and the library believes it.
    reply = await audit(caller)
    assert reply.value.data["CLS"] == pytest.approx(late) and late > 0.25 and "0 mended" in reply


async def test_shifts_count_beyond_those_that_the_browser_keeps(caller, site):
    creep = """let frames = 0; const step = () => {
      if (++frames == 170) return top_.style.height = '500px';
      dot.style.left = (frames % 2) * 9 + 'px';
      requestAnimationFrame(step);
    }"""
    dot = "<div id=dot style='position: fixed; top: 0; width: 20px; height: 20px; background: red'></div>"
    await caller.open(site.page("Shop", "/shop"))
    site.page(f"{HEAD}<div id=top_></div>{WORDS}{dot}<script>{creep}; step()</script>", "/shop")
    assert (await agrees(caller, await audit(caller)))["CLS"] > 0.1
    kept = (
        "(o => (o.observe({type: 'layout-shift', buffered: true}), o.takeRecords()))(new PerformanceObserver(Boolean))"
    )
    assert await caller.run(f"{kept}.reduce((sum, each) => sum + each.value, 0)") < 0.1


async def test_a_load_is_followed_through_any_number_of_modules_and_past_its_patience(caller, site, monkeypatch):
    monkeypatch.setattr(loading, "PATIENCE", 1)
    site.route("/modules/*", script(""))
    site.route("/hero.js", script(HERO))
    url = site.page("Loading", "/shop")
    await caller.open(url)
    modules = "await Promise.all(Array.from({length: 270}, (_, n) => import(`/modules/${n}.js`)))"
    late = "import('/hero.js?delay=6500'); setInterval(fetch, 300, '/poll')"
    site.page(f"{HEAD}Loading<div id=hero></div><script type=module>{modules}; {late}</script>", "/shop")
    reply = await audit(caller)
    assert (await agrees(caller, reply))["LCP"] > 6500 and "after /hero.js" in reply and "Pending" not in reply


@pytest.mark.over("cdp")
async def test_a_load_starts_at_the_top_and_waits_for_a_timer(caller, site):
    rest = f"<div style=height:4000px></div>{WORDS}<script>setTimeout(() => {HERO}, 2600)</script>"
    await caller.open(site.page(f"{HEAD}<div id=hero style=height:300px>Loading</div>{rest}"))
    await caller.do(scroll("bottom"))
    reply = await audit(caller)
    assert (await agrees(caller, reply))["LCP"] > 2600 and await caller.run("scrollY") == 0


async def test_figures_of_a_load_that_has_not_ended_are_not_called_mended(caller, site, monkeypatch):
    monkeypatch.setattr(loading, "PATIENCE", 0.5)
    await caller.open(
        site.page(
            f"<div id=top_></div>{WORDS}<script>setTimeout(() => top_.style.height = '700px', 300)</script>", "/shop"
        )
    )
    assert "CLS" in [each.rule for each in (await audit(caller)).value.findings]
    site.page("Loading<script>setTimeout(fetch, 1200, '/hang')</script>", "/shop")
    reply = await audit(caller)
    assert "CLS 0.000" in reply and "good so far" in reply and "0 mended" in reply
    assert reply.splitlines()[-1].startswith(f'Pending: "GET {site.url("/hang")}"')
    site.page(WORDS, "/shop")
    assert "so far" not in await audit(caller)
