"""The tables on a trace's card: what the page sent, and what it logged."""

from collections.abc import Callable
from html import escape

from surefoot.engine.features.recorders.trace_values import Call, Happening
from surefoot.engine.values.diagnostics import Logged, LoggedRequest
from surefoot.engine.values.quoting import clip, counted
from surefoot.render.diagnostics import amount, duration, outcome

Inert = Callable[[str], str]
"""Makes text fit to stand in the file: with nothing secret in it, and escaped."""


def requests_table(call: Call, text: Inert, *, guarded: bool) -> str:
    """If `guarded`, addresses go without their queries."""
    sent = [(each, each.what) for each in _in_order(call) if isinstance(each.what, LoggedRequest)]
    if not sent:
        return ""
    span = max(call.seconds, *(each.at - call.began + (logged.seconds or 0) for each, logged in sent), 0.001)
    rows = []
    for each, logged in sent:
        request, start = logged.request, max(0, each.at - call.began)
        seconds = span - start if logged.seconds is None else logged.seconds
        url = text(clip(request.url.partition("?")[0] if guarded else request.url, 300))
        cells = {
            "method": text(clip(request.method, 20)),
            "url": url + _when(call, each, logged.seconds or 0),
            "status bad" if each.failed else "status": text(outcome(request)) + " mocked" * request.mocked,
            "kind quiet": escape(logged.type.lower()),
            "size number quiet": amount(logged.size) if logged.size else "",
            "time number": "" if logged.seconds is None else duration(logged.seconds),
            "bar": f'<i style="margin-left:{start / span:.1%};width:{seconds / span:.1%}"></i>',
        }
        rows.append(cells)
    total, failed = call.tally["requests"], call.tally["failed"]
    label = counted(total, "request") + f", {failed} failed" * bool(failed)
    return _table(label, rows, total, unfolded=bool(failed or call.tally["writes"]))


def console_table(call: Call, text: Inert, *, guarded: bool) -> str:
    """If `guarded`, messages go without their text."""
    rows, unfolded = [], False
    for each in _in_order(call):
        if isinstance(entry := each.what, Logged):
            error = entry.level in ("error", "uncaught", "assert")
            unfolded |= error
            said = "Not kept, as a call was under way." if guarded else text(entry.text)
            rows.append(
                {
                    "level bad" if error else "level": escape(entry.level),
                    "logged": said + _when(call, each),
                    "source quiet": "" if guarded else text(entry.source),
                }
            )
    total, thrown = call.tally["messages"], call.tally["thrown"]
    label = counted(total, "console message") + f", {counted(thrown, 'page error')}" * bool(thrown)
    return _table(label, rows, total, unfolded=unfolded) if rows else ""


def _in_order(call: Call) -> list[Happening]:
    return sorted(call.listed, key=lambda each: each.at)


def _when(call: Call, happening: Happening, seconds: float = 0) -> str:
    notes = [f"line {happening.part.line}"] if happening.part and happening.part.line else []
    if call.finished and call.ended is not None:
        if happening.at > call.ended:
            notes.append(f"{duration(happening.at - call.ended)} after the call returned")
        elif happening.at + seconds > call.ended:
            notes.append(f"ended {duration(happening.at + seconds - call.ended)} after the call returned")
    return "".join(f' <span class="when">{note}</span>' for note in notes)


def _table(label: str, rows: list[dict[str, str]], total: int, *, unfolded: bool) -> str:
    label += f" ({total - len(rows):,} not listed)" * (total > len(rows))
    body = "".join(
        "<tr>" + "".join(f'<td class="{name}">{cell}</td>' for name, cell in cells.items()) + "</tr>" for cells in rows
    )
    return f"<details{' open' * unfolded}><summary>{label}</summary><table>{body}</table></details>"
