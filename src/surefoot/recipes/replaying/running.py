"""The SDK's way to replay a recipe."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from surefoot import sdk
from surefoot.models import DecisionModel
from surefoot.plans.lone_run import LoneRun
from surefoot.plans.oversight import Terms
from surefoot.recipes.format import Recipe
from surefoot.recipes.replaying.replay import Replay
from surefoot.recipes.results import Run


async def replay(
    tab: sdk.Tab,
    recipe: Recipe,
    variables: Mapping[str, str] | None = None,
    *,
    heal: bool = False,
    decider: DecisionModel | None = None,
    base_url: str | None = None,
    compare: bool = False,
    dry_run: bool = False,
    plan: str | Path | None = None,
    changes: str | Path | None = None,
) -> Run:
    """Run a recipe in `tab`, up to the first step that is not done. What went wrong is in the `Run`.

    With `heal`, a target that no locator finds is looked for by its score, and then by `decider`. To keep the
    repairs, save `run.recipe`. A `dry_run` writes nothing and saves a `plan`. A real run sends only the writes of its
    `plan`, and logs its `changes`.
    """
    start = partial(
        Replay, recipe=recipe, variables=variables, heal=heal, decider=decider, base_url=base_url, compare=compare
    )
    replaying, browser = start(tab), sdk.engine_browser(tab)
    if not (terms := Terms.of(dry_run, plan, changes)):
        return await replaying.run()
    text = f"{recipe.to_json()} {variables} {base_url}"
    async with await LoneRun.begin(browser, sdk.engine_tab(tab), terms, "recipe", text) as overseen:
        replaying = start(sdk.public_tab(browser, overseen.tab))
        replaying.watch = overseen.watch
        run = replaying.result() if overseen.finished else await replaying.run()
        report = await overseen.end(run.fault)
    return replace(run, report=report, tab=tab if run.tab.closed else run.tab)
