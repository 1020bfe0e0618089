"""The page's rules, as tables of cases in `page/`. `docs/contributing.md` says how a case is written."""

import json
import re
import tomllib
from itertools import zip_longest
from pathlib import Path

import pytest

from surefoot.engine.act import targets
from surefoot.engine.browser import calls
from surefoot.engine.features.lists.lists import records_on
from surefoot.engine.features.lists.sheet import SheetReader
from surefoot.engine.values import builders
from surefoot.engine.values.refusals import Refusal
from surefoot.render.lines import control_text, line_text
from surefoot.sdk.objects import engine_tab
from tests.support.site import serve_site

CASES = {
    f"{path.stem}: {name}": case
    for path in sorted((Path(__file__).parent / "page").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
SUITS = {
    "click": "clickable",
    "fill": "field",
    "select": "choice",
    "check": "checkable",
    "scroll": "scroller",
    "hover": None,
    "within": "region",
}
"""What each call in `targets` asks the engine for."""
REF = re.compile(r'\be\d+ (?=[a-z]+ ")')
NEW_BODY = """async (html) => {
  document.body = document.createElement("body");
  scrollTo(0, 0);
  document.body.setHTMLUnsafe(html);
  const loading = [...document.querySelectorAll("iframe[srcdoc], iframe[src], img[src]")].filter((each) => !each.complete);
  for (const script of document.body.querySelectorAll("script")) (0, eval)(script.text);
  await Promise.all(loading.map((each) => new Promise((done) => (each.onload = each.onerror = done))));
}"""


async def view(tab, _):
    return [REF.sub("", line_text(line)) for line in (await calls.observe(tab)).lines]


async def controls(tab, _):
    parts = [part for line in (await calls.observe(tab)).lines for part in line.parts]
    return [REF.sub("", control_text(part)) for part in parts if not isinstance(part, str)]


async def read(tab, _):
    return lines_of((await calls.read(tab)).text)


async def rows(tab, _):
    records = records_on(await SheetReader(tab, None).read())
    return [json.dumps(record, ensure_ascii=False) for record in records]


async def located(tab, expected):
    """A refusal's candidates are compared only where the case lists some."""
    asked = [line.rpartition(" -> ") for line in expected]
    async with tab.call() as driver:
        return [f"{call} -> {await answer(driver, call, listing=' #' in wanted)}" for call, _, wanted in asked]


async def answer(driver, call, listing):
    async def locate(op, target="", role=None, row=None, within=None):
        scope = targets.Scope(row, within)
        if op == "controls":
            return await ids(driver, await targets.controls(driver, role, target, scope)) or "none"
        return await ids(driver, [(await targets.locate(driver, target, role, SUITS[op], scope)).control])

    op, _, arguments = call.partition("(")
    try:
        return await eval(f"locate({op!r}, {arguments}", {"locate": locate})
    except Refusal as refusal:
        return f"{refusal.code} {await ids(driver, refusal.candidates * listing)}".strip()


async def ids(driver, given):
    """The elements as the browser knows them: each by its id, or else by its tag."""
    found = []
    for control in given:
        element = driver.refs.get(control.ref)
        handle = await driver.handle_to(element.document, "element", element.id)
        node = (await element.document.channel.send("DOM.describeNode", objectId=handle))["node"]
        attributes = dict(zip(node["attributes"][::2], node["attributes"][1::2], strict=True))
        found.append(f"#{attributes['id']}" if "id" in attributes else f"<{node['localName']}>")
    return " ".join(found)


JUDGES = {"view": view, "controls": controls, "read": read, "rows": rows, "targets": located}


def lines_of(text):
    return [line for line in text.splitlines() if line.strip()]


def side_by_side(expected, actual):
    pairs = [("expected", "actual"), *zip_longest(expected, actual, fillvalue="")]
    width = max(len(left) for left, _ in pairs)
    marks = [" ", *("!" if left != right else " " for left, right in pairs[1:])]
    return "\n".join(f"{mark} {left:{width}}  │  {right}" for mark, (left, right) in zip(marks, pairs, strict=True))


class Stage:
    """One tab for all cases. A new body costs a fifth of what a new document does."""

    def __init__(self, tab, site):
        self.tab, self.site, self.blank = tab, site, False

    async def show(self, html, *, alone):
        if alone or not self.blank:
            await calls.navigate(self.tab, self.site.page(html if alone else "Blank"))
        self.blank = not alone
        if not alone:
            async with self.tab.call() as driver:
                await driver.page(await driver.document()).retire_all()  # A like element would inherit a ref.
                source = f"({NEW_BODY})({json.dumps(html)})"
                reply = await driver.channel.send("Runtime.evaluate", expression=source, awaitPromise=True)
            assert "exceptionDetails" not in reply, reply


@pytest.fixture(scope="module")
async def stage(browser, browsers):
    async with serve_site() as site:
        yield Stage(engine_tab(await browser.open()), site)
        await browsers.tidy(browser)


@pytest.mark.parametrize("name", CASES)
async def test_case(stage, name):
    case = CASES[name]
    judged = [key for key in case if key not in ("html", "steps")]
    assert judged and set(judged) <= JUDGES.keys(), f"A case has html, perhaps steps, and some of {list(JUDGES)}."
    tab, origin = stage.tab, stage.site.url("")
    await stage.show(case["html"], alone="steps" in case or case["html"].startswith(("<html", "<body")))
    if steps := [eval(line, vars(builders).copy()) for line in lines_of(case.get("steps", ""))]:
        receipt = await calls.act(tab, *steps)
        assert all(step.state == "done" or step.code == "form_invalid" for step in receipt.steps), receipt.steps
    wrong = []
    for key in judged:
        expected = lines_of(case[key])
        actual = [line.replace(origin, "") for line in await JUDGES[key](tab, expected)]
        if actual != expected:
            wrong.append(f"{key}:\n{side_by_side(expected, actual)}")
    if wrong:
        pytest.fail("\n\n".join([case["html"].strip(), *wrong]), pytrace=False)
