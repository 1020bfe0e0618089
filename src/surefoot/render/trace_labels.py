"""The words on a trace's cards: what a call was, and how it ended."""

from typing import Any, Literal

from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.engine.features.recorders.trace_values import Call, Part, Work, is_shown
from surefoot.engine.values.quoting import clip, counted, quote
from surefoot.engine.values.redaction import enters_text
from surefoot.engine.values.results import Found, Receipt, StepResult, Verdict, View
from surefoot.engine.values.steps import Check, Step
from surefoot.errors import SurefootError
from surefoot.policy.redaction import MASK
from surefoot.render.lines import control_text
from surefoot.render.receipt import check_text, step_text

Tone = Literal["good", "warn", "bad"]

_TONES: dict[str, Tone] = {
    "done": "good", "passed": "good", "paused": "good",
    "refused": "warn", "skipped": "warn", "escalate": "warn", "unfinished": "warn", "asked": "warn",
}  # fmt: skip
_TOOLS = {
    "navigate": "Navigate", "observe": "Look at the page", "act": "Act", "read": "Read the page", "verify": "Verify",
    "screenshot": "Take a screenshot", "tabs": "List the tabs", "inspect": "Inspect the status",
    "page": "Set up the page", "develop": "Develop", "recipe": "Use a recipe", "program": "Run a program",
    "ask": "Ask about the page", "goal": "Pursue a goal", "script": "List the page's tools",
}  # fmt: skip
_ACTIONS = {
    "page": {
        "pdf": "Print to PDF", "resize": "Resize to", "media": "Set the media to", "dialogs": "Set dialogs to",
        "save_state": "Save the state", "load_state": "Load the state", "ask_person": "Ask a person",
    },
    "tabs": {"list": "List the tabs", "switch": "Switch to the tab", "close": "Close the tab"},
    "recipe": {
        "save": "Save the recipe", "replay": "Replay the recipe", "resume": "Resume the recipe",
        "export": "Export the recipe", "list": "List what a recipe could hold",
    },
    "develop": {
        "unmock": "Stop mocking", "storage": "Use the storage", "compare": "Compare with",
        "locator": "Make a locator for",
    },
}  # fmt: skip


def tone(word: str) -> Tone:
    return _TONES.get(word, "bad")


def headline(call: Call) -> str:
    if call.name == "program":
        lines = f" ({counted(len(call.code.strip().splitlines()), 'line')})" * bool(call.code)
        return ("Run a program" if "code" in call.arguments else "Go on with the program") + lines
    if call.name == "decision":
        return call.reply or ""
    if call.reply is None and call.finished:
        return _of_result(call)
    if isinstance(call.value, Receipt) or (call.name == "navigate" and call.arguments.get("url") and _title(call)):
        return _of_result(call)
    if call.name == "script" and call.is_error and not call.arguments:  # Its arguments were wrong.
        return "Run a script"
    if call.name not in _TOOLS:
        return f"Call {quote(call.name, 40)}"
    return (_of_arguments(call.name, call.arguments, call.finished) if call.arguments else "") or _TOOLS[call.name]


def _of_arguments(tool: str, given: dict[str, Any], finished: bool) -> str:
    def first(*keys: str) -> str:
        return next((quote(str(given[key]), 60) for key in keys if given.get(key)), "")

    match tool, given:
        case "navigate", {"go": go}:
            return "Reload" if go == "reload" else f"Go {go}"
        case "navigate", {"url": url}:
            return f"Open {clip(url, 80)}"
        case "observe", {"find": _}:
            return f"Find {first('find')}"
        case "observe", {"within": _}:
            return f"Look at {first('within')}"
        case "observe", {"changes": True}:
            return "Look for changes"
        case "act", {"steps": [*_, last] as steps}:
            return _of_step(StepResult(last, "unknown"), len(steps))
        case "verify", {"checks": [_, *_] as checks}:
            return _of_checks(checks)
        case "read", _ if subject := first("query", "target"):
            return f"Read {'about ' * ('query' in given)}{subject}"
        case "inspect", {"request": number}:
            return f"Inspect request {number}"
        case "inspect", {"what": what}:
            return f"Inspect the {what}"
        case "script", {"tool": _}:
            return f"Call the page's tool {first('tool')}"
        case "script", {"source": _}:
            return "Run a script"
        case "ask", _:
            return f"Ask {first('question')}"
        case "goal", _ if finished:  # It may hold a password, which is known only once it has been typed.
            return f"Pursue {first('goal')}"
        case "tabs", {"action": "close", "session": session}:
            return f"Close the session {clip(session, 20)}"
        case _, {"action": action} if tool in _ACTIONS:
            subject = first("tab") if tool == "tabs" else first("url", "path", "reason", "value", "target")
            if action == "audit":
                subject = first("value")
            return f"{_ACTIONS[tool].get(action, action.capitalize())} {subject}".strip()
    return ""


def _of_result(work: Work) -> str:
    value = work.value
    if isinstance(value, Receipt) and value.steps:
        # The step that stopped a batch is its story. Otherwise the last usually is, as the others lead up to it.
        return _of_step(next((each for each in value.steps if each.state != "done"), value.steps[-1]), len(value.steps))
    if isinstance(value, Verdict):
        return _of_checks([each.check for each in value.checks])
    if isinstance(value, Found):
        return f"Find {quote(value.query, 60)}"
    if isinstance(value, ScriptResult):
        return "Run a script" if work.name == "script" else f"Call the page's tool {quote(value.subject, 60)}"
    if isinstance(value, View) and work.name == "navigate":
        return f"Open {quote(value.title, 60) if value.title else clip(value.url, 80)}"
    return f"Error: {clip(value.message, 80)}" if isinstance(value, SurefootError) else _TOOLS.get(work.name, work.name)


def _of_step(result: StepResult, among: int) -> str:
    step = result.step
    name = result.control.name if result.control else step.target
    what = f"{step.op} {quote(name, 60)}" if name and step.op != "press" else _named(result)
    if step.op == "dialog":
        what = f"{'accept' if step.accept else 'dismiss'} the dialog"
    return what[0].upper() + what[1:] + f" (+{counted(among - 1, 'step')})" * (among > 1)


def _of_checks(checks: list[Check]) -> str:
    return f"Verify {check_text(checks[0])}" + f" (+{counted(len(checks) - 1, 'check')})" * (len(checks) > 1)


def _title(work: Work) -> str:
    return work.value.title if isinstance(work.value, View) else ""


def step_rows(call: Call) -> list[tuple[str, str]]:
    """The state and the text of each step and check in a batch."""
    value = call.value
    rows: list[tuple[str, str]] = []
    if isinstance(value, Receipt):
        rows += [(each.state, _step(each)) for each in value.steps]
    elif not call.finished:
        asked: tuple[Step, ...] = call.arguments.get("steps", ()) if call.name == "act" else ()
        rows += [("asked", _step(StepResult(each, "unknown"))) for each in asked]
    if isinstance(value, Receipt | Verdict):
        rows += [("passed" if each.passed else "failed", f"expect {check_text(each.check)}") for each in value.checks]
    return rows


def part_text(part: Part) -> str:
    """Empty for a function whose line of code says all that we know."""
    value = part.value
    if isinstance(value, Receipt):
        return "; ".join(map(_step, value.steps))
    if isinstance(value, View) and part.name in ("open", "back", "navigate"):
        return f"{'back to' if part.name == 'back' else 'open'} {clip(value.url, 120)}"
    if isinstance(value, Verdict):
        return "; ".join(f"expect {check_text(each.check)}" for each in value.checks)
    return "" if part.call.code else _of_result(part)


def why_not(part: Part) -> str:
    if isinstance(part.value, Receipt) and not part.value.ok:
        steps = (f"{each.message} {'; '.join(map(control_text, each.candidates))}" for each in part.value.steps)
        return " ".join([*steps, *(each.message for each in part.value.checks)]).strip()
    if isinstance(part.value, Verdict) and not part.value.ok:
        return " ".join(each.message for each in part.value.checks)
    return part.problem[1] if part.problem else ""


def _named(result: StepResult) -> str:
    """A single key may be a part of a password."""
    hidden = result.step.op == "press" and enters_text(result.step) and not is_shown(result)
    return f"press {MASK}" if hidden else step_text(result)


def _step(result: StepResult) -> str:
    step = result.step
    if step.secret:
        return f"{step_text(result)} with the secret {step.secret}"
    if step.op not in ("fill", "type", "select") or step.text is None:
        return _named(result)
    return f"{step_text(result)} with {quote(step.text, 120) if step.op == 'select' or is_shown(result) else MASK}"


def verdict(work: Call | Part) -> str:
    """One word or two for the worst thing about it."""
    if not work.finished:
        return "unfinished"
    value, words = work.value, []
    if isinstance(work, Part):
        words += [work.problem[0]] if work.problem else []
        value = None if work.call.code and isinstance(value, SurefootError) else value
    elif work.state:
        words.append(work.state)
    words += ["error"] * isinstance(value, Exception)
    if isinstance(value, ScriptResult):
        words.append(value.state)
        value = value.receipt
    if isinstance(value, Receipt):
        words += [step.state for step in value.steps]
    if isinstance(value, Receipt | Verdict):
        words += ["passed" if check.passed else "check failed" for check in value.checks]
    if isinstance(value, View) and work.name in ("navigate", "open", "back") and (value.status or 0) >= 400:
        words.append(f"HTTP {value.status}")
    if isinstance(work, Call):
        words += ["failed"] * work.went_wrong
        words += ["request failed"] * bool(work.tally["failed"]) + ["page error"] * bool(work.tally["thrown"])
    else:
        mine = [each for each in work.call.listed if each.part is work and each.failed]
        words += ["request failed" if each.tally["failed"] else "page error" for each in mine]
    return next((word for word in words if tone(word) != "good"), words[0] if words else "done")
