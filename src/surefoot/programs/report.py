"""A program's outcome, and the reply that tells it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from surefoot.engine.browser import calls
from surefoot.engine.values.quoting import MAY_HAVE_LANDED, clip, counted, quote
from surefoot.engine.values.results import Found, View
from surefoot.engine.values.writes import PendingRequest
from surefoot.errors import SurefootError
from surefoot.plans import Report
from surefoot.programs.job import Job
from surefoot.programs.results import Log, Look, Outcome, Problem, Told
from surefoot.render import render
from surefoot.render.changes import render_changes
from surefoot.render.events import event_lines
from surefoot.render.lines import Vital, control_text, cut, fit, line_text, printed_text, size
from surefoot.render.menus import Menus
from surefoot.render.receipt import seems_idle, step_text
from surefoot.render.refusal import render_refusal
from surefoot.render.requests import pending_line, short_url, write_lines
from surefoot.render.view import heading, notices

_DONE = "Done."
_MOST_GUESSES = 8
_MOST_NOTES = 3
_LEAST_ROOM = 200
_LONGEST_PATH = 60


async def outcome_of(
    job: Job, problem: Problem | None, menus: Menus | None, value: Any = None, paused_at: int | None = None
) -> Outcome:
    log, tab, budget = job.log, job.tab, job.tab.settings.budget
    printed = "".join(each for each in log.output if isinstance(each, str))
    told = isinstance(value, str) and any(f" to {value}" in each for each in log.saved) and Path(value).is_absolute()
    if value is not None and not told and not (log.output and isinstance(log.output[-1], Told)):
        log.output.append(f"{value if isinstance(value, str) else repr(value)}\n")
    page, view = await _last_look(job, problem, paused=paused_at is not None)
    log.events += tab.take_events()
    log.notes += job.way_back.take_notes()
    requests, writes = job.watch.news()
    log.pending = _still_pending(job)
    parts = _parts(log, menus)
    if page and any(isinstance(each, Look) for each in log.output):  # It is later than they are.
        parts.append((partial(fit, page), None))
        page = []
    head = fit(
        [*_verdict(log, problem, paused_at), *_effects(job, write_lines(requests, writes, tab.url)), *page], budget // 2
    )
    if view:
        parts.append((lambda room: _page_text(job, view, problem, room, menus), view))
    text = "\n".join(filter(None, [head, *_within(parts, budget - size(head) - 1, menus)]))
    outcome = Outcome(printed, problem, value, log.done, tuple(log.caught), requests, tuple(log.events), log.pending)
    outcome = tab.scrubbed(replace(outcome, text=cut(text, budget) or _DONE))
    job.watch.told()
    return replace(
        outcome,
        paused=paused_at is not None,
        receipts=tuple(log.receipts),
        writes=job.watch.writes,
        checks=tuple(log.checks),
    )


def with_report(outcome: Outcome, report: Report, budget: int) -> Outcome:
    """Its lines come first, unless the program has a problem to tell."""
    lines = fit(list(map(Vital, report.lines)), budget // 2)
    own = "" if outcome.text == _DONE and lines else cut(outcome.text, budget - size(lines) - 1)
    return replace(
        outcome, report=report, text="\n".join(filter(None, (own, lines) if outcome.problem else (lines, own)))
    )


def unheard_of(job: Job, line: int | None) -> list[str]:
    """What to say of a program that gave no reply, apart from its writes."""
    lines = [f"Note: an earlier program was cancelled at line {line or 1}, with {_steps(job.log)} done."]
    if job.sending:
        lines.append(f"Note: its {job.sending.op} was under way. {MAY_HAVE_LANDED}")
    return lines


async def _last_look(job: Job, problem: Problem | None, *, paused: bool) -> tuple[list[str], View | None]:
    """The view, after trouble or where there is nothing else to tell. Otherwise a glance, if steps have been taken."""
    log = job.log
    if problem and (problem.state == "invalid" or problem.code == "person_in_control"):
        return [], None
    if (
        (guard := job.watch.guard) and guard.strict and (problem is None or problem.state == "stopped")
    ):  # Its tab is about to close.
        return [], None
    told = bool(log.output or log.saved or paused or job.unattended)
    if problem and problem.state in ("error", "stopped"):
        in_full = False  # The page is seldom to blame, unless a dialog has come.
    else:
        in_full = (
            (log.acted_since_look or not any(isinstance(each, Look) for each in log.output)) if problem else not told
        )
    if not (in_full or log.acted_since_look or (problem and problem.state == "error")):
        return [], None
    try:
        view = await (calls.observe(job.tab) if in_full else calls.glance(job.tab))
        if view.modal is not None and ((problem and problem.state == "error") or _found_nothing(log)):
            log.events += view.events
            view, in_full = await calls.observe(job.tab), True
    except SurefootError as error:
        return [f"Note: {error.message}"], None
    log.events += view.events
    if in_full:
        log.pending = view.pending or tuple(
            each for each in log.pending if not each.startswith(("an answer", "the page"))
        )
        return [], replace(view, events=(), pending=(), brief=True)
    # Where the steps have led is news, though a long address is not worth its tokens.
    looks = [each.seen for each in log.output if isinstance(each, Look) and isinstance(each.seen, View)]
    latest = looks[-1] if looks else job.seen
    moved = latest is None or (latest.url, latest.title) != (view.url, view.title)
    where = heading(replace(view, url=clip(short_url(view.url, view.url), _LONGEST_PATH)))
    return [*[where] * moved, *notices(view), *map(line_text, view.lines)], None


def _found_nothing(log: Log) -> bool:
    return any(
        isinstance(each, Look) and isinstance(each.seen, Found) and not each.seen.matches for each in log.output[-1:]
    )


def _still_pending(job: Job) -> tuple[str, ...]:
    """The ledger knows which requests are, whichever step sent them."""
    others = (
        each
        for each in job.log.pending
        if (job.watch.is_open(each) if isinstance(each, PendingRequest) else not job.unattended)
    )
    return tuple(dict.fromkeys((*job.watch.pending, *others)))


def _steps(log: Log) -> str:
    return counted(log.done, "step")


def problem_text(problem: Problem) -> str:
    where = f"Line {problem.line}" if problem.line else "The program"
    what = {"invalid": "cannot run:", "error": "raised", "stopped": "was stopped:"}.get(problem.state, problem.state)
    first = problem.message.partition("\n")[0]
    return f"{where} {what} {printed_text(clip(first, 600)) if problem.state == 'error' else first}"


def _verdict(log: Log, problem: Problem | None, paused_at: int | None) -> Iterator[str]:
    if paused_at:
        yield Vital(f"Paused at line {paused_at}, with {_steps(log)} done. Call browser_program with no code to go on.")
    elif problem:
        yield Vital(problem_text(problem))
        yield from problem.message.split("\n")[1:] if problem.state != "error" else ()
        yield from (f"  {control_text(each)}" for each in (problem.step.candidates if problem.step else ()))
        if problem.state == "invalid":
            yield Vital("Nothing was done.")
        elif log.done:
            yield Vital(f"Before it, {_steps(log)} done.")
    elif log.done:
        yield f"{_steps(log)} done."


def _effects(job: Job, writes: list[str]) -> Iterator[str]:
    log, page = job.log, job.tab.url
    yield from map(Vital, dict.fromkeys(log.notes))
    if lists := list(dict.fromkeys(log.lists)):
        more = f"; and {len(lists) - _MOST_NOTES} more lists" * (len(lists) > _MOST_NOTES)
        yield f"Read {'; '.join(lists[:_MOST_NOTES])}{more}."
    if log.caught:
        first = next((each for each in log.caught if each.state == "failed"), log.caught[0])
        why = first.message.partition("\n")[0]
        yield Vital(f"Caught: {len(log.caught)} not done, such as line {first.line} {first.state} {clip(why, 160)}")
    yield from writes
    notes = {each.message: each for receipt in log.receipts for each in receipt.steps if each.state == "done"}
    notes.pop("", None)
    yield from [f"{step_text(each)}: {message}" for message, each in notes.items()][:_MOST_NOTES]
    steps = (each for receipt in log.receipts for each in receipt.steps if each.state == "done")
    if names := list(dict.fromkeys(each.control.name for each in steps if each.control and each.matched_by == "words")):
        more = f", and {len(names) - _MOST_GUESSES} more" * (len(names) > _MOST_GUESSES)
        yield f"Note: has= took {', '.join(quote(each, 60) for each in names[:_MOST_GUESSES])}{more}."
    if idle := list(dict.fromkeys(step_text(each.steps[0]) for each in log.receipts if seems_idle(each))):
        more = f", and {len(idle) - _MOST_NOTES} more" * (len(idle) > _MOST_NOTES)
        yield Vital(f"Note: nothing came of {', '.join(idle[:_MOST_NOTES])}{more}.")
    answered = (each for each in log.receipts if each.requests or each.writes.socket_messages)
    if messages := Counter(message for receipt in answered for message in receipt.messages):
        counted = (quote(text, 100) + f" ×{count}" * (count > 1) for text, count in messages.items())
        yield f"Came and went: {', '.join(list(counted)[-_MOST_NOTES:])}"
    yield from event_lines(list(dict.fromkeys(log.events)), job.tab.handle)
    yield from map(Vital, log.saved)
    yield from map(Vital, pending_line(log.pending, page))


Part = tuple[Callable[[int], str], View | None]
"""Gives its text within some room, and has the view that it shows, if any."""


def _parts(log: Log, menus: Menus | None) -> list[Part]:
    def look(seen: View | Found, whole: bool) -> Part:
        return partial(render, seen, menus=None if whole else menus), seen if isinstance(seen, View) else None

    parts: list[Part] = []
    for is_text, run in groupby(log.output, lambda each: isinstance(each, str)):
        items = list(run)
        if is_text:
            parts.append((partial(_printed, "".join(map(str, items))), None))
        else:
            told = (each for each in items if not isinstance(each, str))
            parts += [look(*each) if isinstance(each, Look) else (partial(cut, each.text), None) for each in told]
    return parts


def _printed(text: str, room: int) -> str:
    """Its start and its end, where a total is likely to be."""
    whole = "\n".join(map(printed_text, text.rstrip("\n").split("\n")))
    if size(whole) <= room:
        return whole
    note = f"Cut: {size(whole) - room:,} bytes or so of what was printed. Print less, or use save()."
    left = max(0, room - size(note) - 2)
    tail = whole.encode(errors="replace")[-(left // 4) - 1 :].decode(errors="ignore").partition("\n")[2]
    return "\n".join(filter(None, [cut(whole, left - size(tail)), note, tail]))


def _within(parts: list[Part], room: int, menus: Menus | None) -> Iterator[str]:
    """Each part gets what it needs, and those that need much share what is left. Of too many, the last are kept."""
    if (dropped := len(parts) - max(1, room // _LEAST_ROOM - 1)) > 0:
        parts, room = parts[dropped:], room - _LEAST_ROOM // 2
        yield f"Cut: the first {dropped} looks and prints. Look less often, or print what you need."
    needs = [size(text(room)) + 1 for text, _ in parts]
    for index, (text, view) in enumerate(parts):
        share, left = room, room
        for count, need in enumerate(sorted(needs[index:])):
            if need > (share := left // (len(needs) - index - count)):
                break
            left -= need
        yield (shown := text(share - 1 if share < needs[index] else room))
        room -= size(shown) + 1
        if view and menus:
            menus.note(view, shown)


def _ends_with(log: Log, view: View) -> bool:
    """Whether the program's last look shows the page as it is."""
    seen = log.output[-1].seen if log.output and isinstance(log.output[-1], Look) else None
    return isinstance(seen, View) and (seen.url, seen.lines) == (view.url, view.lines)


def _page_text(job: Job, view: View, problem: Problem | None, room: int, menus: Menus | None) -> str:
    if problem and problem.step and problem.state == "refused":
        if problem.code == "not_found" and _ends_with(job.log, view):
            return ""
        return render_refusal(problem.step, job.seen, view, room, menus)
    if not job.log.acted_since_look and not problem:
        return render(view, room, menus)
    return render_changes(job.seen, view, room, menus, touched=any(each.changed for each in job.log.receipts))
