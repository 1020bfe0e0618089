"""A trace as one HTML file. It holds no script and loads nothing, so it is safe to open and to send on."""

import base64
import json
import re
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from itertools import islice

from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.engine.features.recorders.trace_values import Call, Part, Trace
from surefoot.engine.values.quoting import clip, counted
from surefoot.errors import SurefootError
from surefoot.policy.redaction import MASK, without_texts
from surefoot.render import describe
from surefoot.render.diagnostics import duration, render_script
from surefoot.render.trace_labels import headline, part_text, step_rows, tone, verdict, why_not
from surefoot.render.trace_tables import console_table, requests_table

_BUDGET = 6000
_LONGEST_TEXT = 20_000
_LINKS_WHILE_LIVE = 40
_PLACES = 10_000
"""In the order of a live file, for a card and its steps."""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_SHOWN_ELSEWHERE = ("steps", "checks", "expect", "source", "code", "action", "tab")
_MAY_BE_SECRET = ("vars", "values", "input", "body")
_USES_STORAGE = re.compile(r"""develop\(\s*["']storage""")
_UNFINISHED = (
    "This call began and gave no reply: it was cancelled or stopped, or is still running. "
    "What it sent may have taken effect."
)


class TraceHtml:
    """The page whole, or in the pieces of a live file, which a style puts in order."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self._style = files(__package__).joinpath("trace.css").read_text(encoding="utf-8")

    def whole(self) -> str:
        calls = self._trace.calls
        problem = next((call for call in calls if call.troubled or not call.finished), None)
        cards = "".join(_Card(self._trace, call).html(with_parts=True) for call in calls)
        return f"{self._top(calls, problem, live=False)}{cards}</main>\n</html>\n"

    def head(self) -> str:
        latest = list(islice(reversed(self._trace.calls), _LINKS_WHILE_LIVE))
        unfinished = next((call for call in latest if not call.finished), None)
        return self._top(reversed(latest), unfinished or self._trace.latest_problem, live=True)

    def piece(self, work: Call | Part, *, guarded: bool) -> str:
        if isinstance(work, Call):
            return _Card(self._trace, work, guarded).html(with_parts=False)
        order = _PLACES * work.call.number + min(work.number, _PLACES - 1)
        return f'<ol class="parts loose" style="order:{order}">{_Card(self._trace, work.call).part(work)}</ol>\n'

    def _top(self, linked: Iterable[Call], problem: Call | None, *, live: bool) -> str:
        trace = self._trace
        subject = escape(clip(trace.mask(trace.title or "Browser session"), 100))
        facts = [f"{trace.date:%Y-%m-%d %H:%M:%S} UTC", clip(trace.browser, 60)]
        if dropped := trace.total - len(trace.calls):
            facts.append(f"The first {counted(dropped, 'call')} made room for later ones")
        notice = '<p class="notice">This trace has no end: its run was killed, or is still going.</p>' * live
        return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="surefoot-trace-version" content="1">
<title>{subject} · Surefoot trace</title>
<style>{self._style}</style>
<header><div><p class="brand">Surefoot trace</p><h1>{subject}</h1>
<p class="quiet">{escape(" · ".join(filter(None, facts)))}</p></div>{self._figures(problem)}{notice}</header>
<nav aria-label="Calls">{"".join(map(self._link, linked))}</nav>
<main>"""

    def _figures(self, problem: Call | None) -> str:
        trace, tally = self._trace, self._trace.tally
        if not trace.calls:
            return "<p>No calls yet.</p>"
        kinds = {
            "failed call": tally["wrong"],
            "unfinished call": tally["unfinished"],
            "failed request": tally["failed"],
            "page error": tally["thrown"],
        }
        problems = str(sum(kinds.values()))
        if problem and any(kinds.values()):
            told = ", ".join(counted(number, kind) for kind, number in kinds.items() if number)
            problems = f'<a class="bad" href="#c{problem.number}">{problems}</a> <small>{told}</small>'
        last = trace.calls[-1]
        figures = {
            "Calls": f"{trace.total:,}",
            "Writes": f"{tally['writes']:,}",
            "In calls": duration(max(0, trace.seconds)),
            "Start to end": duration(last.began + last.seconds - trace.began),
            "Problems": problems,
        }
        return f"<dl>{''.join(f'<div><dt>{name}</dt><dd>{value}</dd></div>' for name, value in figures.items())}</dl>"

    def _link(self, call: Call) -> str:
        word = verdict(call)
        mark = f'<b class="{tone(word)}" role="img" aria-label="{word}">{"✓" if tone(word) == "good" else "!"}</b>'
        label = f"<span>{call.number}. {escape(clip(self._trace.mask(headline(call)), 80))}</span>"
        return f'<a href="#c{call.number}">{mark}{label}<time>{duration(call.seconds) * call.finished}</time></a>'


class _Card:
    def __init__(self, trace: Trace, call: Call, guarded: bool = False) -> None:
        self._trace, self._call = trace, call
        self._guarded = guarded or not call.finished
        code, self._typed = call.shown_code(call.shown_typed) if call.shown_code else ("", [])
        self._lines = trace.mask(code).rstrip().split("\n")

    def html(self, *, with_parts: bool) -> str:
        call, word = self._call, verdict(self._call)
        facts = [f"Took {duration(call.seconds)}"] * call.finished
        facts += [f"at {duration(max(0, call.began - self._trace.began))}", call.tab]
        facts.append(clip(call.url if call.finished else call.url.partition("?")[0], 200))
        parts = "".join(map(self.part, call.parts)) if with_parts else ""
        dropped = f" (the first {call.parts_dropped:,} are not listed)" * bool(call.parts_dropped)
        blocks = [
            f"<h2><span>{call.number}. {self._text(headline(call))}</span>{_badge(word)}</h2>",
            f'<p class="quiet">{self._text(" · ".join(filter(None, facts)))}</p>',
            f'<p class="notice">{_UNFINISHED}</p>' * (not call.finished),
            f'<div class="sides">{self._figure(call)}<div>{self._asked()}{self._reply()}</div></div>',
            f'<h3>Steps{dropped}</h3><ol class="parts">{parts}</ol>' * bool(parts),
            requests_table(call, self._text, guarded=self._guarded),
            console_table(call, self._text, guarded=self._guarded),
        ]
        opening = f'<section id="c{call.number}" class="{tone(word)}-edge" style="order:{_PLACES * call.number}">'
        return f"{opening}{''.join(blocks)}</section>\n"

    def part(self, part: Part) -> str:
        word = verdict(part)
        source = self._lines[part.line - 1].strip() if part.line and part.line <= len(self._lines) else ""
        what = self._text(part_text(part)) or f"<code>{escape(clip(source, 200) or part.name + '()')}</code>"
        line = f'<span class="line">{f"line {part.line}" if part.line else ""}</span>' * bool(self._call.code)
        row = (
            f'{line}{_badge(word)}<span class="what">{what}</span><time>{duration(part.seconds) * part.finished}</time>'
        )
        why = f'<p class="why">{self._quoted(cause)}</p>' if (cause := why_not(part)) else ""
        if part.picture and part.picture.jpeg and part.picture.first is part:
            return f'<li><details><summary class="row">{row}</summary>{self._figure(part)}</details>{why}</li>'
        return f'<li><div class="row">{row}</div>{why}</li>'

    def _text(self, raw: str) -> str:
        return escape(self._trace.mask(raw))

    def _quoted(self, raw: str) -> str:
        """For text that may quote the program, or what the caller gave to be typed."""
        given = [self._call.arguments.get(key) for key in ("vars", "values")]
        values = [str(each) for values in given if values for each in values.values()]
        raw = without_texts({*self._typed, *values} - self._call.shown_typed, self._trace.mask(raw))
        return escape(clip(raw, _LONGEST_TEXT))

    def _figure(self, work: Call | Part) -> str:
        picture = work.picture
        if picture is None:
            return ""
        if picture.jpeg is None:
            return f'<p class="blank">No picture. {escape(picture.why_not)}</p>'
        first = picture.first.call if isinstance(picture.first, Part) else picture.first
        # A reader jumps straight to what went wrong, so there a picture is worth repeating.
        if isinstance(first, Call) and first.kept and first is not self._call and not self._call.troubled:
            link = f'<a href="#c{first.number}">call {first.number}</a>'
            return f'<p class="blank">The page looked as it did after {link}.</p>'
        source = f"data:image/jpeg;base64,{base64.b64encode(picture.jpeg).decode()}"
        after = f"call {work.number}" if isinstance(work, Call) else "this step"
        image = f'<img src="{source}" alt="The page after {after}" loading="lazy">'
        return f'<label title="Click to enlarge"><input type="checkbox" aria-label="Enlarge">{image}</label>'

    def _asked(self) -> str:
        call = self._call
        if call.code:
            lines = "".join(
                f'<span data-line="{number}"{" class=stopped" * (number == call.stopped_at)}>{escape(line)}\n</span>'
                for number, line in enumerate(self._lines, 1)
            )
            return f'<h3>Code</h3><pre class="code" tabindex="0">{lines}</pre>'
        if isinstance(call.value, ScriptResult) and call.name == "script" and "tool" not in call.arguments:
            return f'<h3>Source</h3><pre tabindex="0">{self._quoted(call.value.subject)}</pre>'
        if rows := step_rows(call):
            items = (f'<li class="row">{_badge(state)}<span>{self._text(what)}</span></li>' for state, what in rows)
            return f"<h3>Steps</h3><ol>{''.join(items)}</ol>"
        given = [
            f"{key}: {MASK if key in _MAY_BE_SECRET else json.dumps(value, ensure_ascii=False, default=str)}"
            for key, value in call.arguments.items()
            if key not in _SHOWN_ELSEWHERE and call.finished and value != call.url
        ]
        items = (f"<li>{escape(clip(self._trace.mask(each), 500))}</li>" for each in given)
        return f'<h3>Given</h3><ul class="given">{"".join(items)}</ul>' if given else ""

    def _reply(self) -> str:
        call, value = self._call, self._call.value
        if not call.finished:
            return ""
        private = call.arguments.get("action") == "storage" or "request" in call.arguments
        if (private and not call.is_error) or _USES_STORAGE.search(call.code):
            return '<h3>Reply</h3><p class="blank">Not kept, as it may hold cookies or tokens.</p>'
        if call.reply is not None:
            reply = call.reply
        elif isinstance(value, SurefootError):
            reply = value.message
        else:
            reply = render_script(value, _BUDGET) if isinstance(value, ScriptResult) else describe(value, _BUDGET)
        return f'<h3>Reply</h3><pre tabindex="0">{self._quoted(reply)}</pre>'


def _badge(word: str) -> str:
    return f'<b class="badge {tone(word)}">{word}</b>'
