"""Journals and runs, as text and as data."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from surefoot.cdp.connection import Json
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.quoting import clip, counted, quote
from surefoot.engine.values.writes import PendingRequest, Request
from surefoot.recipes.format import Act, Expect, Navigate, Read, RecipeStep, Target
from surefoot.recipes.replaying.resolving import target_text
from surefoot.recipes.results import Run
from surefoot.recipes.targets import target_of
from surefoot.render.lines import control_text
from surefoot.render.receipt import check_text
from surefoot.render.requests import pending_line, request_lines

_HEALERS = {"score": "by its score", "model": "by the model", "caller": "as named"}


def entry_text(entry: Entry) -> str:
    if entry.kind == "other":
        return f"(not kept) {entry.arguments['what']}"
    if entry.kind == "navigate":
        return f"navigate {clip(entry.arguments.get('url') or entry.arguments['go'], 120)}"
    if check := entry.check or (entry.step and entry.step.check):
        return f"expect {check_text(check)}"
    words = [entry.step.op if entry.step else "read", target_text(target_of(entry.target)) if entry.target else ""]
    if entry.step and entry.step.text and not (entry.target or {}).get("masked"):
        words.append(quote(entry.step.text, 60))
    return " ".join(filter(None, words))


def step_text(step: RecipeStep) -> str:
    if isinstance(step, Navigate):
        return f"navigate {clip(step.url or step.go or '', 120)}"
    aim = target_text(step.target) if isinstance(step.target, Target) else step.target and quote(step.target, 80)
    match step:
        case Expect():
            words = ["expect", step.kind, aim, step.value and quote(step.value, 80)]
        case Read():
            words = ["read", step.output, aim]
        case Act():
            words = [step.op, quote(step.text or "", 30) if step.op == "press" else None, aim]
    return " ".join(filter(None, words))


def run_lines(run: Run) -> Iterator[str]:
    """What happened, most important first."""
    total = len(run.recipe.steps)
    if run.paused:
        yield f"Paused, with {run.done} of the recipe's {total} steps done."
    elif failure := run.failure:
        step = step_text(run.recipe.steps[failure.step - 1])
        yield f"Step {failure.step} of {total} {failure.state}: {step}. {failure.message}"
        yield from (f"  {control_text(candidate)}" for candidate in failure.candidates)
    else:
        yield f"All {total} steps done in {run.seconds:.1f} s."
    yield from run.notes
    if run.skipped:
        yield f"Not needed: step {', '.join(map(str, run.skipped[:20]))}."
    for each in run.differences[:10]:
        yield f"{each.output} differs: recorded {_brief(each.recorded)}, now {_brief(each.now)}"
    for repair in run.repairs:
        was, now = target_text(repair.was), target_text(repair.now)
        yield f"Healed step {repair.step} {_HEALERS[repair.by]}: {was} is now {now}"
    yield from request_lines(run.requests, run.tab.url)
    if mocked := sum(each.fate == "mocked" for each in run.writes.each):
        yield f"Note: {counted(mocked, 'write')} went to a mock, and not to the site."
    yield from pending_line([PendingRequest(each.method, each.url) for each in _awaited(run)], run.tab.url)


def _awaited(run: Run) -> list[Request]:
    return [each.request for each in run.writes.each if each.own and each.pending]


def output_lines(outputs: Mapping[str, Any]) -> Iterator[str]:
    return (f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in outputs.items())


def run_data(run: Run) -> Json:
    return {
        "ok": run.ok,
        "steps": len(run.recipe.steps),
        "done": run.done,
        "skipped": run.skipped,
        "seconds": round(run.seconds, 3),
        "outputs": run.outputs,
        "failure": run.failure and asdict(run.failure),
        "differences": [asdict(each) for each in run.differences],
        "repairs": [
            {"step": each.step, "by": each.by, "was": target_text(each.was), "now": target_text(each.now)}
            for each in run.repairs
        ],
        "requests": [asdict(each) for each in run.requests],
    }


def _brief(value: object) -> str:
    return quote(value, 120) if isinstance(value, str) else clip(json.dumps(value), 120)
