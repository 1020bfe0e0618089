"""A trace as one HTML file. It holds no script and loads nothing, so it is safe to open and to send on."""

import base64
from collections.abc import Callable
from html import escape
from importlib.resources import files
from typing import Literal

from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.engine.features.recorders.trace import Call, TimedRequest, Trace
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Found, Receipt, StepResult, Verdict, View
from surefoot.errors import SurefootError
from surefoot.render import describe
from surefoot.render.diagnostics import amount, duration, outcome, render_script
from surefoot.render.receipt import check_text, step_text

Tone = Literal["good", "warn", "bad"]
Inert = Callable[[str], str]
"""Makes text fit to stand in the file: with no tokens in its addresses, and escaped."""

_BUDGET = 6000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_TONES: dict[str, Tone] = {"done": "good", "passed": "good", "refused": "warn", "skipped": "warn"}


def trace_html(trace: Trace) -> str:
    def text(raw: str) -> str:
        return escape(trace.mask_url(raw))

    calls = trace.calls
    first_shown: dict[bytes, int] = {}
    for call in calls:
        if call.picture:
            first_shown.setdefault(call.picture, call.number)
    subject = text(clip(next(filter(None, map(_page_title, calls)), "Browser session"), 100))
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="surefoot-trace-version" content="1">
<title>{subject} · Surefoot trace</title>
<style>{files(__package__).joinpath("trace.css").read_text(encoding="utf-8")}</style>
<header><p class="quiet">Surefoot trace</p><h1>{subject}</h1>{_summary(trace)}</header>
<nav aria-label="Calls">{"".join(_link(call, text) for call in calls)}</nav>
<main>{"".join(_card(call, calls[0], first_shown, text) for call in calls)}</main>
</html>
"""


def _summary(trace: Trace) -> str:
    calls = trace.calls
    if not calls:
        return "<p>No calls yet.</p>"
    troubled = [call for call in calls if _verdict(call)[1] != "good"]
    figures = {
        "Calls": str(len(calls)),
        "Problems": f'<a class="bad" href="#c{troubled[0].number}">{len(troubled)}</a>' if troubled else "0",
        "Writes": str(sum(each.writes for call in calls for each in call.requests)),
        "In the browser": duration(sum(call.seconds for call in calls)),
        "Start to end": duration((calls[-1].began - calls[0].began).total_seconds() + calls[-1].seconds),
    }
    facts = [f"{calls[0].began:%Y-%m-%d %H:%M:%S} UTC", trace.browser]
    facts += [f"The first {calls[0].number - 1} calls are no longer kept"] * (calls[0].number > 1)
    cells = "".join(f"<div><dt>{name}</dt><dd>{value}</dd></div>" for name, value in figures.items())
    return f'<p class="quiet">{escape(" · ".join(filter(None, facts)))}</p><dl>{cells}</dl>'


def _link(call: Call, text: Inert) -> str:
    word, tone = _verdict(call)
    mark = f'<b class="{tone}" title="{word}">{"✓" if tone == "good" else "!"}</b>'
    label = f"<span>{call.number}. {text(_headline(call))}</span>"
    return f'<a href="#c{call.number}">{mark}{label}<time>{duration(call.seconds)}</time></a>'


def _card(call: Call, first: Call, first_shown: dict[bytes, int], text: Inert) -> str:
    word, tone = _verdict(call)
    offset = duration(max(0, (call.began - first.began).total_seconds()))
    parts = [
        f'<h2><span>{call.number}. {text(_headline(call))}</span><b class="badge {tone}">{word}</b></h2>',
        f'<p class="quiet">Took {duration(call.seconds)} · at {offset} · {call.tab} · {text(clip(call.url, 200))}</p>',
        f'<div class="sides">{_figure(call, first_shown)}<div>{_asked(call, text)}',
        f"<h3>Reply</h3><pre>{text(_reply(call))}</pre></div></div>",
        _requests(call, text),
        _console(call, text),
    ]
    return f'<section id="c{call.number}" class="{tone}-edge">{"".join(parts)}</section>\n'


def _figure(call: Call, first_shown: dict[bytes, int]) -> str:
    if call.picture is None:
        return f'<p class="blank">No picture. {escape(call.no_picture)}</p>'
    # A reader jumps straight to what went wrong, so there a picture is worth repeating.
    if (number := first_shown[call.picture]) != call.number and _verdict(call)[1] == "good":
        return f'<p class="blank">The page looked as it did after <a href="#c{number}">call {number}</a>.</p>'
    source = f"data:image/jpeg;base64,{base64.b64encode(call.picture).decode()}"
    image = f'<img src="{source}" alt="The page after call {call.number}" loading="lazy">'
    return f'<label title="Click to enlarge"><input type="checkbox" aria-label="Enlarge">{image}</label>'


def _asked(call: Call, text: Inert) -> str:
    value = call.value
    if isinstance(value, ScriptResult) and call.name == "script":
        return f"<h3>Source</h3><pre>{text(value.subject)}</pre>"
    rows: list[tuple[str, str]] = []
    if isinstance(value, Receipt):
        rows += [(step.state, _step(step)) for step in value.steps]
    if isinstance(value, Receipt | Verdict):
        rows += [("passed" if each.passed else "failed", f"expect {check_text(each.check)}") for each in value.checks]
    items = (f'<li><b class="badge {_TONES.get(state, "bad")}">{state}</b>{text(what)}</li>' for state, what in rows)
    return f"<h3>Steps</h3><ol>{''.join(items)}</ol>" if rows else ""


def _step(result: StepResult) -> str:
    step, control = result.step, result.control
    if step.secret:
        return f"{step_text(result)} with the secret {step.secret}"
    if step.op not in ("fill", "type", "select") or step.text is None:
        return step_text(result)
    # Text is shown only where it is known not to have been meant for a password field.
    plain = step.op == "select" or (control is not None and "password" not in control.states)
    return f"{step_text(result)} with {quote(step.text, 120) if plain else '••••'}"


def _requests(call: Call, text: Inert) -> str:
    if not call.requests:
        return ""
    span = max(call.seconds, *(each.start + (each.seconds or 0) for each in call.requests), 0.001)
    failed = sum(each.request.failed for each in call.requests)
    label = _count(len(call.requests) + call.more_requests, "request") + f", {failed} failed" * bool(failed)
    label += f" ({call.more_requests} not listed)" * bool(call.more_requests)
    # A missing favicon is of the type "Other", and no reason to unfold the list.
    telling = any(each.writes or (each.request.failed and each.type != "Other") for each in call.requests)
    rows = "".join(_request(each, span, text) for each in call.requests)
    return f"<details{' open' * bool(telling)}><summary>{label}</summary><table>{rows}</table></details>"


def _request(timed: TimedRequest, span: float, text: Inert) -> str:
    request = timed.request
    seconds = span - timed.start if timed.seconds is None else timed.seconds
    bar = f'<i style="margin-left:{timed.start / span:.1%};width:{seconds / span:.1%}"></i>'
    cells = {
        "method": text(request.method),
        "url": text(clip(request.url, 300)),
        "status bad" if request.failed else "status": escape(outcome(request)),
        "kind quiet": escape(timed.type.lower()),
        "number quiet": amount(timed.size) if timed.size else "",
        "number": "" if timed.seconds is None else duration(timed.seconds),
        "bar quiet": bar if timed.start >= 0 else "before this call",
    }
    return "<tr>" + "".join(f'<td class="{name}">{cell}</td>' for name, cell in cells.items()) + "</tr>"


def _console(call: Call, text: Inert) -> str:
    if not call.console:
        return ""
    errors = [entry.level in ("error", "uncaught", "assert") for entry in call.console]
    rows = "".join(
        f'<tr><td class="status{" bad" * error}">{escape(entry.level)}</td><td class="logged">{text(entry.text)}</td>'
        f'<td class="source quiet">{text(entry.source)}</td></tr>'
        for entry, error in zip(call.console, errors, strict=True)
    )
    label = _count(len(call.console), "console message")
    return f"<details{' open' * any(errors)}><summary>{label}</summary><table>{rows}</table></details>"


def _headline(call: Call) -> str:
    value = call.value
    if isinstance(value, Receipt) and value.steps:
        # The step that stopped a batch is its story. Otherwise the last usually is, as the others lead up to it.
        step = next((each for each in value.steps if each.state != "done"), value.steps[-1])
        name = step.control.name if step.control else step.step.target
        others = f" (+{_count(len(value.steps) - 1, 'step')})" * (len(value.steps) > 1)
        what = f"{step.step.op} {quote(name, 60)}" if name and step.step.op != "press" else step_text(step)
        return what[0].upper() + what[1:] + others
    if isinstance(value, Verdict):
        return f"Verify {check_text(value.checks[0].check)}" + f" (+{len(value.checks) - 1})" * (len(value.checks) > 1)
    if isinstance(value, Found):
        return f"Find {quote(value.query, 60)}"
    if isinstance(value, ScriptResult):
        return "Run a script" if call.name == "script" else f"Call the page's tool {quote(value.subject, 60)}"
    if call.name == "navigate" and isinstance(value, View):
        return f"Open {quote(value.title, 60) if value.title else clip(value.url, 60)}"
    return f"Error: {clip(value.message, 80)}" if isinstance(value, SurefootError) else call.name.capitalize()


def _verdict(call: Call) -> tuple[str, Tone]:
    value = call.value
    if isinstance(value, SurefootError):
        return "error", "bad"
    receipt = value.receipt if isinstance(value, ScriptResult) else value
    words: list[str] = [value.state] if isinstance(value, ScriptResult) else []
    if isinstance(receipt, Receipt):
        words += [step.state for step in receipt.steps]
        words += ["request failed"] * any(request.failed for request in receipt.requests)
    if isinstance(receipt, Receipt | Verdict):
        words += ["passed" if check.passed else "check failed" for check in receipt.checks]
    if isinstance(value, View) and (value.status or 0) >= 400:
        words.append(f"HTTP {value.status}")
    word = next((word for word in words if _TONES.get(word) != "good"), words[0] if words else "done")
    return word, _TONES.get(word, "bad")


def _reply(call: Call) -> str:
    if isinstance(call.value, SurefootError):
        return call.value.message
    return render_script(call.value, _BUDGET) if isinstance(call.value, ScriptResult) else describe(call.value, _BUDGET)


def _page_title(call: Call) -> str:
    view = call.value.view if isinstance(call.value, Receipt) else call.value
    return view.title if isinstance(view, View) else ""


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
