"""How often healing finds a control after a seeded redesign of a real page, and how often it takes a wrong one.

Each seed picks a page and a control, records it, and runs `redesign.js`. The judge is the identity of the DOM node.
Seeds below 2000 have been used for tuning. The default ones are for reporting: never tune on them.
"""

import asyncio
import random
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import surefoot
from bench.browser import LOOPBACK_ONLY
from bench.report import print_table, progress
from surefoot.engine.act.pointer import aim
from surefoot.engine.driver.driver import Driver
from surefoot.engine.driver.refs import Element
from surefoot.engine.features.finder import Finder
from surefoot.engine.observe.fingerprints import fingerprint, sightings
from surefoot.engine.values.refusals import Refusal
from surefoot.recipes.healing.heal import Survey
from surefoot.recipes.healing.locating import locate
from surefoot.recipes.targets import target_of
from surefoot.sdk import engine_tab
from tests.support.django_admin import PASSWORD, USERNAME, serve_django_admin
from tests.support.python_docs import serve_python_docs
from tests.support.widgets import serve_widgets

REDESIGN = (Path(__file__).parent / "redesign.js").read_text(encoding="utf-8")
DOCS = ("index.html", "library/json.html", "tutorial/venv.html", "search.html", "library/getpass.html")
ADMIN = ("", "library/book/", "library/book/add/", "library/book/1/change/", "library/author/", "auth/user/1/change/")
WIDGETS = ("react", "mui", "antd", "flatpickr")
ROLES = ["button", "link", "textbox", "searchbox", "combobox", "listbox", "spinbutton", "checkbox", "radio"]
OUTCOMES = ("found by a locator", "healed", "stopped", "wrong")

# A part of the target, or a second link to the same place, does just what the target did.
_IS_TARGET = """function (target) {
    return target.contains(this) || Boolean(this.href?.match(/[^#]$/) && this.href === target.href);
}"""


@dataclass(frozen=True)
class Trial:
    changes: list[str]
    outcome: str
    detail: str


def main(*, first: int = 2000, seeds: int = 200, verbose: bool = False) -> None:
    """Heal `seeds` redesigns with no model, beginning with seed `first`. `verbose` lists every miss."""
    trials = asyncio.run(_run(range(first, first + seeds), verbose))
    kept = [trial for trial in trials if "removed" not in trial.changes]
    groups = {"Target still there": kept}
    groups |= {
        f"  and {kind}": [t for t in kept if kind in t.changes] for kind in ("reworded", "wrapped", "moved", "decoy")
    }
    groups["Target removed"] = [trial for trial in trials if "removed" in trial.changes]
    counts = {name: Counter(trial.outcome for trial in group) for name, group in groups.items()}
    rows = [[name, str(count.total()), *(str(count[each]) for each in OUTCOMES)] for name, count in counts.items()]
    print_table([["Ids and classes renamed", "redesigns", *OUTCOMES], *rows])
    there = counts["Target still there"]
    needed = there.total() - there["found by a locator"]
    print(
        f"Right, where the target is still there: {there['found by a locator'] + there['healed']} of {there.total()}."
    )
    print(f"Healed, where every locator missed: {there['healed']} of {needed}.")
    print(f"Wrong: {sum(trial.outcome == 'wrong' for trial in trials)} of {len(trials)}.")


async def _run(seeds: range, verbose: bool) -> list[Trial]:
    trials = []
    async with surefoot.launch(browser_arg=[LOOPBACK_ONLY]) as browser:
        tab = await browser.open()
        async with _pages(tab) as sites:
            for seed in seeds:
                chance = random.Random(seed)
                url = chance.choice(chance.choice(sites))
                await tab.navigate(url)
                async with engine_tab(tab).call() as driver:
                    trial = await _trial(driver, seed, chance)
                trials.append(trial)
                missed = trial.outcome == "stopped" and "removed" not in trial.changes
                if trial.outcome == "wrong" or (verbose and missed):
                    progress(f"{seed} {trial.outcome} {url} {trial.changes}\n{trial.detail}")
    return trials


@asynccontextmanager
async def _pages(tab: surefoot.Tab) -> AsyncIterator[list[list[str]]]:
    with serve_django_admin() as admin:
        async with serve_python_docs() as docs, serve_widgets() as widgets:
            await tab.navigate(admin.url)
            await tab.act(
                surefoot.fill("Username", USERNAME), surefoot.fill("Password", PASSWORD), surefoot.click("Log in")
            )
            admin_pages = [admin.url + path for path in ADMIN]
            yield [[f"{docs}/{path}" for path in DOCS], admin_pages, [await widgets.page(name) for name in WIDGETS]]


async def _trial(driver: Driver, seed: int, chance: random.Random) -> Trial:
    element = await _pick(driver, chance)
    target = target_of(await fingerprint(driver, element))
    node = await _node(driver, element)
    changes = await _call(element, node, REDESIGN, {"value": seed}, {"value": target.name})

    found, outcome = await locate(Finder(driver), target), "found by a locator"
    survey = await Survey.of(Finder(driver), target)
    if found is None:
        found, outcome = survey.by_score(), "healed"
    if found is None:
        outcome = "stopped"
    elif not await _call(element, await _node(driver, found.element), _IS_TARGET, {"objectId": node}):
        outcome = "wrong"
    shown = [target, *(each.found for each in ([found] if found else survey.ranked[:2]))]
    told = {"role", "name", "row", "section", "before", "after", "href", "field", "id", "unique", "twins"}
    return Trial(
        changes, outcome, "\n".join(f"    {each.model_dump(include=told, exclude_defaults=True)}" for each in shown)
    )


async def _pick(driver: Driver, chance: random.Random) -> Element:
    """A control that a step could have used. Its role is drawn first, or nearly every one would be a link."""
    controls = await sightings(driver, "survey", {"roles": ROLES, "row": [], "section": ""})
    while True:
        role = chance.choice(sorted({each.fingerprint["role"] for each in controls}))
        element = chance.choice([each.element for each in controls if each.fingerprint["role"] == role])
        with suppress(Refusal):  # It is covered or disabled.
            await aim(driver, element)
            return element


async def _node(driver: Driver, element: Element) -> str:
    handle = await driver.handle_to(element.document, "element", element.id)
    assert handle
    return handle


async def _call(element: Element, node: str, function: str, *arguments: dict[str, Any]) -> Any:
    reply = await element.document.channel.send(
        "Runtime.callFunctionOn", objectId=node, functionDeclaration=function, arguments=arguments, returnByValue=True
    )
    if "exceptionDetails" in reply:
        raise RuntimeError(reply["exceptionDetails"])
    return reply["result"]["value"]
