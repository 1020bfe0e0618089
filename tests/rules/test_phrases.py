"""The engine and exported tests agree on when a page says a check's text."""

import pytest
from playwright.async_api import async_playwright

from surefoot import no_text, text, title, url
from surefoot.cdp.provision import ensure_browser
from surefoot.recipes.export import carried
from tests.rules.javascript import table

WANTED = {tuple(case): group == "said" for group, cases in table("phrases").items() for case in cases}
PAGE = "".join(f"<div id=c{n}>{html}</div>" for n, (html, _) in enumerate(WANTED))


async def test_the_engine(caller, site):
    await caller.open(site.page(PAGE))
    for kind, holds in ((text, True), (no_text, False)):
        checks = [kind(phrase, within=f"css=#c{n}") for n, (_, phrase) in enumerate(WANTED)]
        verdicts = [(await caller.tab.verify(each, timeout=0)).checks[0].passed == holds for each in checks]
        assert dict(zip(WANTED, verdicts, strict=True)) == WANTED


async def test_a_title_and_an_address_have_whole_numbers_and_a_failure_says_why(caller, site):
    await caller.open(
        site.page("Status: Unpaid<script>document.title = 'Unpaid 12'</script>", "/orders/12") + "?q=a%2034"
    )
    passing = title("unpaid 12"), url("/orders/12"), url("orders/"), url("34")
    failing = title("Paid"), title("Unpaid 1"), url("/orders/1"), url("2?q"), text("Paid")
    results = (await caller.tab.verify(*passing, *failing, timeout=0)).checks
    assert [each.check for each in results if each.passed] == list(passing)
    assert results[-1].message == 'It is only part of a longer word or number, in "Status: Unpaid".'


@pytest.mark.slow
async def test_exported_checks():
    script = carried.page_script(carried.definitions("helpers.py", ["expect_text", "expect_text_in"]))
    async with async_playwright() as playwright:
        page = await (await playwright.chromium.launch(executable_path=ensure_browser())).new_page()
        await page.set_content(PAGE)
        await page.add_script_tag(content=script)
        in_target, on_page = {}, {}
        for n, case in enumerate(WANTED):
            target, phrase = page.locator(f"#c{n}"), case[1]
            in_target[case] = await target.evaluate("(each, text) => recipeTools.elementSays(each, text)", phrase)
            found = page.get_by_text(phrase).and_(page.locator(f"#c{n}, #c{n} *"))
            some = "(all, text) => all.some((each) => recipeTools.standsWhole(each, text))"
            on_page[case] = await found.evaluate_all(some, phrase)
    assert in_target == on_page == WANTED
