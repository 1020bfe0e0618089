"""Keeping a resumed run from doing a write again.

After a resume the page is loaded afresh, and often shows the empty form in place of the thanks. A model may well
take that as a reason to submit it again, whatever its history says.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from surefoot.engine.browser.calls import control_named
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Receipt
from surefoot.engine.values.steps import Step, as_ref
from surefoot.recipes.format import Act, Recipe, Target

_ONLY_MOVES = re.compile(r"(shift\+)?(tab|esc(ape)?|(arrow|page)(up|down|left|right)|home|end)", re.IGNORECASE)


@dataclass(frozen=True)
class Commit:
    """Something that can set off a write."""

    name: str
    """A control's name, a key, or a tool's name."""
    blind: bool = False
    """Its name does not say which control it works, so it might be any."""
    arguments: str = ""

    def repeats(self, earlier: "Commit") -> bool:
        if self.arguments or earlier.arguments:
            return self == earlier
        mine, theirs = self.name.casefold(), earlier.name.casefold()
        return self.blind or earlier.blind or mine in theirs or theirs in mine


def of_function(name: str, arguments: dict[str, Any]) -> Commit:
    return Commit(name, arguments=json.dumps(arguments, sort_keys=True))


async def of_steps(tab: Tab, steps: Sequence[Step]) -> list[Commit]:
    commits: list[Commit] = []
    for step in steps:
        name = await _name(tab, step.target) if step.op == "click" and step.target else None
        commits += _of_step(step, name)
    return commits


def of_receipt(receipt: Receipt) -> Iterator[Commit]:
    for result in receipt.steps:
        if result.state not in ("refused", "skipped"):
            yield from _of_step(result.step, result.control.name if result.control else None)


def of_recipe(recipe: Recipe) -> list[Commit]:
    clicked = [step.target for step in recipe.steps if isinstance(step, Act) and step.op == "click"]
    return [Commit(name) for each in clicked if (name := each.name if isinstance(each, Target) else each)]


def objection(commits: Sequence[Commit], earlier: Sequence[Commit]) -> str | None:
    for done in earlier:
        if any(commit.repeats(done) for commit in commits):
            return (
                f"Not run: it could repeat the write that {quote(done.name, 60)} sent before this run was resumed. "
                "Look for that write's result. If it has to be sent again, finish with needs_input, and ask for "
                f"--allow-repeat {quote(done.name, 60)}."
            )
    return None


def _of_step(step: Step, name: str | None) -> Iterator[Commit]:
    if step.op == "click":
        yield Commit(name or "click", blind=not name)
    elif step.op == "dialog" and step.accept:
        yield Commit("accept the dialog")
    elif step.op == "press" and not _ONLY_MOVES.fullmatch(step.text or ""):
        yield Commit(step.text or "", blind=True)
    elif step.op == "type" and "\n" in (step.text or ""):
        yield Commit("Enter", blind=True)


async def _name(tab: Tab, target: str) -> str | None:
    unnamed = as_ref(target) or target.startswith(("css=", "has="))
    if not tab.dialog:
        with suppress(Refusal):  # An earlier step may be about to reveal it.
            return (await control_named(tab, target)).name
    return None if unnamed else target
