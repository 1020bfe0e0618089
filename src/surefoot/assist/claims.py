"""Checks in plain language, which the decision model judges."""

from collections.abc import Sequence

from surefoot.engine.browser import calls
from surefoot.engine.browser.calls import page_text, peek
from surefoot.engine.browser.tab import Tab
from surefoot.engine.observe.reading.passages import narrow
from surefoot.engine.values.results import CheckResult, Verdict
from surefoot.engine.values.steps import MOST_CHECKS, Check
from surefoot.errors import InputError
from surefoot.models import DecisionModel, YesNo
from surefoot.render.view import render_view

_BUDGET = 4000


async def verify_with_claims(
    tab: Tab, decider: DecisionModel, checks: Sequence[Check], threshold: float, timeout: float | None = None
) -> Verdict:
    """Wait for the exact checks, and then judge the claims once: polling a model would be paying until it agrees."""
    if len(checks) > MOST_CHECKS:
        raise InputError("bad_argument", f"Give 1 to {MOST_CHECKS} checks.")
    results: dict[Check, CheckResult] = {}
    if exact := [check for check in checks if check.kind != "claim"]:
        results |= zip(exact, (await calls.verify(tab, *exact, timeout=timeout)).checks, strict=True)
    claims = [check for check in checks if check.kind == "claim"]
    for target in dict.fromkeys(claim.target for claim in claims):
        about = {f"claim{number}": claim for number, claim in enumerate(claims, 1) if claim.target == target}
        state = await _state(tab, target, " ".join(claim.value or "" for claim in about.values()))
        questions = {name: YesNo(f"Does the page show that this is true? {each.value}") for name, each in about.items()}
        for name, yes in (await decider.decide(state, questions)).yes.items():
            message = f"Judged by a model, not exact: probability {yes:.2f}, threshold {threshold:g}."
            results[about[name]] = CheckResult(about[name], yes >= threshold, message)
    return tab.scrubbed(Verdict(tuple(results[check] for check in checks)))


async def _state(tab: Tab, target: str | None, query: str) -> dict[str, str]:
    if target:
        return {"text": narrow(await page_text(tab, target), query, _BUDGET)}
    view = await peek(tab, _BUDGET)  # Only the view has the fields' values and states.
    state = {"page": render_view(view, _BUDGET)}
    return state if view.complete else state | {"text": narrow(await page_text(tab), query, _BUDGET)}
