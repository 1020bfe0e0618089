"""An answer with its quotes, and the end of a goal."""

import json
from dataclasses import replace

from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Receipt
from surefoot.models.outcomes import Extraction, Pursuit
from surefoot.render.events import event_lines
from surefoot.render.lines import cut, size
from surefoot.render.receipt import step_text
from surefoot.render.requests import request_lines
from surefoot.render.view import render_view

_QUOTES_BUDGET = 420
"""Bytes. With the notes, a reply stays under 300 tokens beyond its data, in any script."""
_VIEW_WHEN_DONE = 1200


def render_extraction(extraction: Extraction, source: str = "page") -> str:
    if not extraction.found:
        return (
            "Not on this page." if source == "page" else f"Not in this {source}."
        ) + " Only its likeliest passages were read." * extraction.narrowed
    value, citations = extraction.value, extraction.citations
    lines = [quote(value, len(value) + 1) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)]
    quotes = list(dict.fromkeys(citation.quote for citation in citations))
    shown: list[str] = []
    for text in quotes:
        shown.append(quote(cut(text, 200)))
        if size(", ".join(shown)) > _QUOTES_BUDGET:
            shown.pop()
            break
    rest = f" and {len(quotes) - len(shown)} more" if len(shown) < len(quotes) else ""
    lines.append(f"Quotes, checked against the {source}: {', '.join(shown)}{rest}")
    if judged := list(dict.fromkeys(citation.path or "the answer" for citation in citations if citation.judged)):
        lines.append(f"Judged from a quote, not copied: {cut(', '.join(judged), 100)}")
    if extraction.narrowed:
        lines.append(f"Note: only the likeliest passages of this long {source} were read, so a list may be short.")
    return "\n".join(lines)


def move_text(receipt: Receipt) -> str:
    """A batch of one step, on one line."""
    (result,) = receipt.steps
    page = receipt.before.url if receipt.before else ""
    line = f"{result.state} {step_text(result)}{result.message and ': ' + result.message}"
    return cut("; ".join([line, *request_lines(receipt.requests, page)]), 240)


def render_pursuit(pursuit: Pursuit, budget: int, notes: tuple[str, ...] = ()) -> str:
    """A caller that has to go on gets the whole view, and one that does not gets a glimpse."""
    lines = [f"{pursuit.status}: {pursuit.reason}", *notes, f"Used: {pursuit.usage}."]
    lines += [f"{number} {move_text(receipt)}" for number, receipt in enumerate(pursuit.receipts, 1)]
    events = [
        event for receipt in pursuit.receipts for event in receipt.events if event.kind in ("download", "blocked")
    ]
    text = cut("\n".join([*lines, *event_lines(events, pursuit.view.tab)]), budget // 2)
    room = budget - size(text) - 1
    view = replace(pursuit.view, events=())
    return f"{text}\n{render_view(view, min(room, _VIEW_WHEN_DONE) if pursuit.status == 'done' else room)}"
