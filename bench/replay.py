"""A replay beside the body of its own exported Playwright test. Each side's clock starts with a blank tab ready."""

import asyncio
import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bench.report import machine, print_table, progress
from surefoot.recipes import Recipe, from_session, replay
from surefoot.recipes.export import export
from tests.support.caller import own_caller
from tests.support.exported import LANGUAGES, passed, run_exported
from tests.support.redesigns import CASES
from tests.support.site import serve_site

TARGET = 1.25


def main(*, runs: int = 5) -> None:
    """Time the replay of seven kinds of screen, and their exports in both languages.

    Parameters
    ----------
    runs
        How many times each is timed. The three sides take turns, and each starts with a case that is not counted.
    """
    times = asyncio.run(_measure(runs))
    medians = {name: [statistics.median(times[name, side]) for side in ("replay", *LANGUAGES)] for name in CASES}
    medians["all"] = [sum(column) for column in zip(*medians.values(), strict=True)]
    rows = [
        (name, *(f"{ms:.0f}" for ms in (ours, *theirs)), *(f"{ours / ms:.2f}" for ms in theirs))
        for name, (ours, *theirs) in medians.items()
    ]
    print(f"{machine()}. Medians of {runs}. The target is a ratio of at most {TARGET}.\n")
    print_table([("Case", "Replay ms", "TypeScript ms", "Python ms", "÷ TypeScript", "÷ Python"), *rows])


async def _measure(runs: int) -> dict[tuple[str, str], list[float]]:
    times: dict[tuple[str, str], list[float]] = defaultdict(list)
    heard = sorted([*(case.recorded for case in CASES.values()), CASES["ordered"].recorded])
    async with serve_site() as site:
        recipes = {}
        async with own_caller() as caller:
            for name, case in CASES.items():
                await case.record(tab := await (await caller.browser.new_session()).open(), site)
                recipes[name] = from_session(tab.session, case.variables)
        recipes = {"a_warm_up": recipes["ordered"], **recipes}  # The runners go by the order of names.
        for number in range(runs):
            for side in ("replay", *LANGUAGES):
                progress(f"Run {number + 1}: {side}")
                site.received.clear()
                taken = await (_replayed(recipes) if side == "replay" else _exported(recipes, side))
                if sorted(site.hits) != heard:
                    raise SystemExit(f"From {side}, the server heard {site.hits}.")
                for name, ms in taken.items():
                    times[name, side].append(ms)
    return times


async def _replayed(recipes: dict[str, Recipe]) -> dict[str, float]:
    taken = {}
    async with own_caller() as caller:
        for name, recipe in sorted(recipes.items()):
            tab = await (await caller.browser.new_session()).open()
            began = time.perf_counter()
            run = await replay(tab, recipe)
            taken[name] = (time.perf_counter() - began) * 1000
            if not run.ok:
                raise SystemExit(f"The replay of {name} failed: {run.failure}")
            await tab.session.close()
    return taken


async def _exported(recipes: dict[str, Recipe], language: str) -> dict[str, float]:
    sources = {name: _with_clock(export(recipe, language), name, language) for name, recipe in recipes.items()}
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        cases, printed = await run_exported(Path(scratch), language, sources)
    if not all(map(passed, cases.values())):
        raise SystemExit(printed)
    return {name: float(ms) for name, ms in re.findall(r"BODY (\w+) ([\d.]+)", printed)}


def _with_clock(source: str, name: str, language: str) -> str:
    """The test, with a first and a last statement that time what is between them."""
    if language == "typescript":
        opening, start = "test(", "  const began = performance.now();\n"
        end = f"  console.log('BODY {name}', performance.now() - began);\n"
    else:
        opening, start = "def test_", "    import time; began = time.perf_counter()\n"
        end = f"    print('BODY {name}', (time.perf_counter() - began) * 1000)\n"
    test = re.compile(rf"^({re.escape(opening)}.*\n)((?: .*\n)+)", re.MULTILINE)
    return test.sub(lambda found: found[1] + start + found[2] + end, source)
