"""The steps that a replay passes over: optional ones, those with no value, and those that are done once."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.refusals import Refusal
from surefoot.recipes.format import Act, Navigate, RecipeStep, Target
from surefoot.recipes.replaying.resolving import TargetResolver
from surefoot.recipes.replaying.stops import pause

_PATIENCE = 1.0
"""The page has settled, so what has not come soon will not."""


@dataclass
class DoneOnce:
    """What the runs that share it need not do again."""

    steps: set[int] = field(default_factory=set)
    urls: dict[int, str] = field(default_factory=dict)
    """Where each of them left its tab."""


def leaves_field(step: Act) -> bool:
    given = [*step.options, *step.files, *([] if step.text is None else [step.text])]
    return (step.skip_empty or step.optional) and bool(given) and not any(map(str.strip, given))


async def needless(
    tab: Tab, resolver: TargetResolver, steps: Sequence[RecipeStep], index: int, step: RecipeStep
) -> int:
    """How many steps to pass over from `index` on. `step` is that one, with its values filled in."""
    if isinstance(step, Navigate):
        return 0
    if isinstance(step, Act) and (leaves_field(step) or (step.op == "dialog" and step.optional and not tab.dialog)):
        return 1
    sign_in = _sign_in_from(steps, index)
    if sign_in and any("password" in each.states for each in await calls.controls(tab, role="textbox")):
        sign_in = 0
    if not (step.optional or sign_in) or not (step.target or getattr(step, "role", None)):
        return 0
    until = time.monotonic() + min(_PATIENCE, tab.settings.target_timeout)
    if isinstance(step.target, Target):
        try:
            await resolver.ref(tab, index + 1, step.op, step.target, until - time.monotonic())
        except Refusal:
            return sign_in or 1
        return 0
    while not await calls.exists(tab, step.target or "", **step.model_dump(include={"role", "row", "within"})):
        if time.monotonic() >= until:
            return sign_in or 1
        await pause(tab, until)
    return 0


def _sign_in_from(steps: Sequence[RecipeStep], index: int) -> int:
    """How many steps a sign-in has from here, if this is its first action. Whoever is signed in is not offered it."""
    block = list(takewhile(lambda step: step.once, steps[index:]))
    first = isinstance(steps[index], Act) and not any(isinstance(step, Act) for step in steps[:index])
    return len(block) if first and any(getattr(step, "secret", None) for step in block) else 0
