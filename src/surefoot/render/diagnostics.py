"""Journals, response bodies and the results of scripts as text, within a budget."""

import json
import re
from collections.abc import Sequence

from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.engine.features.page_code.webmcp import PageTool
from surefoot.engine.observe.reading.paging import quoted
from surefoot.engine.values.diagnostics import Download, LoggedRequest, RequestDetails
from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.writes import Request
from surefoot.render.events import artifact_text
from surefoot.render.lines import cut, size
from surefoot.render.receipt import render_receipt
from surefoot.storage import Artifact

_NOTE_BYTES = 130
_ROUTINE = re.compile(r":.*|sec-.*|accept-encoding|connection|keep-alive|host|date|content-length|user-agent|priority")
"""Headers that the browser or the server adds to everything."""


def amount(count: int) -> str:
    return f"{count} B" if count < 1000 else f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:.1f} MB"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds // 60:.0f} min {int(seconds % 60)} s"


def outcome(request: Request) -> str:
    return str(request.status or (request.error or "pending").removeprefix("net::"))


def request_line(logged: LoggedRequest) -> str:
    request = logged.request
    words = [str(logged.number), request.method, clip(request.url, 200).replace(" ", "%20"), outcome(request)]
    words += ["mocked"] * request.mocked + [logged.type.lower()]
    if logged.seconds is not None:
        words += [amount(logged.size)] * bool(logged.size) + [duration(logged.seconds)]
    elif request.status:
        words.append("open" if logged.type == "WebSocket" else "open or unread")
    return " ".join(words)


def render_details(details: RequestDetails, budget: int) -> str:
    """All of a request but its response's body."""

    def headers(side: str, pairs: dict[str, str]) -> list[str]:
        telling = [f"{name}: {clip(value, 200)}" for name, value in pairs.items() if not _ROUTINE.fullmatch(name)]
        return [f"{side} headers: {quote('; '.join(telling), budget // 4)}"] * bool(telling)

    lines = [request_line(details.logged), *headers("Request", details.sent_headers)]
    if body := details.sent_body:
        more = "" if fits(body, budget // 2) else f"\nCut: it has {len(body):,} characters."
        lines.append(f"Request body:\n{framed(body, budget // 2)}{more}")
    text = "\n".join([*lines, *headers("Response", details.received_headers)])
    if details.logged.type != "WebSocket":
        return text
    messages = [f"{'sent' if sent else 'received'} {quote(data, 400)}" for sent, data in details.messages]
    return f"{text}\n{render_journal(messages, 'messages', budget - size(text) - 1, find=None)}"


def download_line(download: Download) -> str:
    if download.file:
        return f"saved {artifact_text(download.file)}"
    return f"{download.state} {quote(download.name)} from {quote(download.url)}"


def render_journal(lines: Sequence[str], noun: str, budget: int, *, find: str | None, dropped: int = 0) -> str:
    """The latest lines that hold `find`. `dropped` is how many the journal itself has let go."""
    matching = [line for line in lines if not find or find.casefold() in line.casefold()]
    shown: list[str] = []
    room = budget - _NOTE_BYTES
    for line in reversed(matching):
        room -= size(line) + 1
        if room < 0 and shown:
            break
        shown.insert(0, cut(line, budget - _NOTE_BYTES))
    notes = []
    if earlier := len(matching) - len(shown):
        notes.append(f"{earlier} earlier {noun}; narrow with find")
    if dropped:
        notes.append(f"the first {dropped}, which are no longer kept")
    nothing = f"No {noun} hold {quote(find, 60)}." if find else f"No {noun} so far."
    return "\n".join([f"Left out: {'; '.join(notes)}."] * bool(notes) + (shown or [nothing]))


def fits(text: str, budget: int) -> bool:
    """Whether `framed` can show all of `text`."""
    return len(text) <= budget and size(quoted(text)) <= budget - _NOTE_BYTES


def framed(text: str, budget: int, whole: Artifact | None = None) -> str:
    """The page's words between <page> and </page>. If they do not fit, `whole` is the file that has them all."""
    rest = f"\nCut: all of it is in {artifact_text(whole)}." if whole else ""
    return f"<page>\n{cut(quoted(text[:budget]), max(0, budget - size(rest) - _NOTE_BYTES))}\n</page>{rest}"


def render_script(result: ScriptResult, budget: int, whole: Artifact | None = None) -> str:
    """Its result gets half of the budget."""
    text = f"{result.state}: {result.message}" if result.message else result.state
    if result.json is not None:
        text += f"\nResult: {framed(result.json, budget // 2, whole)}"
    if result.receipt:
        text += "\n" + render_receipt(result.receipt, max(budget - size(text) - 1, budget // 4)).lstrip("\n")
    return text


def render_page_tools(tools: Sequence[PageTool], budget: int) -> str:
    if not tools:
        return "The page offers no WebMCP tools. Give source to run a script."
    lines: list[str] = []
    for tool in tools:
        schema = json.dumps(tool.schema or {}, ensure_ascii=False, separators=(",", ":"))
        line = f"{quote(tool.name)}: {quote(tool.description, 400)} input {cut(schema, budget // 4)}"
        if lines and not fits("\n".join([*lines, line]), budget * 3 // 4):
            break
        lines.append(line)
    rest = [quote(tool.name, 60) for tool in tools[len(lines) :]]
    lines += [f"And {len(rest)} more: {', '.join(rest)}"] * bool(rest)
    return "The page describes these tools. Any of them may write.\n" + framed("\n".join(lines), budget)
