"""The functions that a program may call. Each public method here is one, under its own name."""

import asyncio
import inspect
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from surefoot import sdk
from surefoot.develop.actions import perform
from surefoot.develop.arguments import Develop
from surefoot.engine.browser import calls
from surefoot.engine.observe.search import phrases_of
from surefoot.engine.values import builders
from surefoot.engine.values.ops import OPS
from surefoot.engine.values.quoting import counted
from surefoot.engine.values.reading import Reading
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Match, Receipt
from surefoot.engine.values.steps import Check, Row, Step, as_row
from surefoot.errors import InputError
from surefoot.programs import file_rows, files
from surefoot.programs.job import Job, problem_of_step
from surefoot.programs.once import Block
from surefoot.programs.results import NotDone, Paused, Problem, Told
from surefoot.recipes import Replay
from surefoot.recipes.library import load_recipe, recipe_file
from surefoot.recipes.report import run_lines
from surefoot.render.lines import inert
from surefoot.render.receipt import check_text

Target = str | dict[str, Any] | None
"""A ref, a name, or one of `controls()`."""

CallProgram = Callable[[Path, dict[str, str]], Awaitable[dict[str, Any]]]
"""Runs a saved program as a part of a job, and gives its outputs."""

_WHOLE = 50_000_000
"""What a program reads is its data, so it is not cut to a reply's budget."""
_EMPTY_TEXT = re.compile(r"""(fill|select)\(((?!vars).)*[,=]\s*(""|'')\s*[,)]""")
_LONGEST_WAIT_IN_SECONDS = 60
_MATCHES_SHOWN = 6
"""For each phrase."""


class Functions:
    def __init__(self, job: Job, call_program: CallProgram, line: str, block: Block | None = None) -> None:
        """`line` is the text of the one that makes the call, and `block` the `if` that it begins."""
        self._block = block
        self._job = job
        self._line = line
        self._call_program = call_program

    async def open(self, url: str, find: str | None = None) -> None:
        await self._job.navigate(_text(url), None, _words(find))

    async def back(self) -> None:
        await self._job.navigate(None, "back", None)

    async def url(self) -> str:
        return self._job.tab.url

    async def tab(self, handle: str | None = None) -> str:
        """Go on in another tab. "new" is the latest that this one has opened."""
        job = self._job
        if handle == "new" and not job.tab.popups:
            raise NotDone(Problem("refused", "no_popup", f"{job.tab.handle} has opened no tab."))
        tab = job.tab.popups[-1] if handle == "new" else job.browser.tab(_text(handle or job.tab.handle))
        if (guard := job.watch.guard) and guard.strict and tab not in guard.tabs:
            message = f"A dry run or a plan has tabs of its own, and {tab.handle} is not one. Use open()."
            raise NotDone(Problem("stopped", "not_planned", message))
        job.tab = tab
        job.log.acted_since_look |= handle is not None
        return job.tab.handle

    async def click(
        self,
        target: Target = None,
        *,
        button: str = "left",
        count: int = 1,
        modifiers: Sequence[str] = (),
        **where: Any,
    ) -> str | None:
        """Gives the path of the file that it downloaded, if any."""
        receipt = await self._take("click", target, where, button=button, count=count, modifiers=modifiers)
        return next((str(event.file.path) for event in receipt.events if event.file), None)

    async def fill(self, target: Target = None, text: Any = None, *, secret: str | None = None, **where: Any) -> None:
        if self._is_empty_value(text):
            return
        await self._take("fill", target, where, text=None if text is None else str(text), secret=secret)

    async def select(self, target: Target = None, *options: Any, **where: Any) -> None:
        chosen = _flat(options)
        if len(chosen) == 1 and self._is_empty_value(chosen[0]):
            return
        await self._take("select", target, where, **({"text": chosen[0]} if len(chosen) == 1 else {"options": chosen}))

    async def check(self, target: Target = None, **where: Any) -> None:
        await self._take("check", target, where)

    async def uncheck(self, target: Target = None, **where: Any) -> None:
        await self._take("uncheck", target, where)

    async def hover(self, target: Target = None, **where: Any) -> None:
        await self._take("hover", target, where)

    async def drag(self, target: Target, to: Target, **where: Any) -> None:
        await self._take("drag", target, where, to=_ref(to))

    async def upload(self, target: Target, *files: Any, **where: Any) -> None:
        if not (len(files) == 1 and self._is_empty_value(files[0])):
            await self._take("upload", target, where, files=_flat(files))

    async def type_text(self, text: Any, target: Target = None, **where: Any) -> None:
        await self._take("type", target, where, text=str(text))

    async def press(self, key: str, target: Target = None, **where: Any) -> None:
        await self._take("press", target, where, text=key)

    async def scroll(self, how: str | None = None, target: Target = None, **where: Any) -> None:
        await self._take("scroll", target, where, text=how)

    async def dialog(self, accept: bool = True, text: str | None = None) -> None:
        await self._take(
            "dialog", None, {}, **({"action": accept} if isinstance(accept, str) else {"accept": accept}), text=text
        )

    async def wait(self, text: str | float | None = None, *, ms: float | None = None) -> None:
        """A number alone is seconds, or if it is large milliseconds."""
        if isinstance(text, int | float):
            ms = text * 1000 if text <= _LONGEST_WAIT_IN_SECONDS else text
            text = None
        await self._job.take(builders.wait(builders.text(text) if text else None, ms=None if ms is None else int(ms)))

    async def expect(self, kind: str, value: Any = None, target: Target = None) -> None:
        check = Check.parse({"kind": kind, "value": value, "target": _ref(target)})
        if (result := await self._job.check(check)) is None:
            return
        if not result.passed:
            raise NotDone(Problem("failed", "check_failed", f"{check_text(check)}. {result.message}"))
        self._job.log.checks.append((self._job.tab, result))

    async def exists(self, target: Target = None, **where: Any) -> bool:
        step = Step.parse({"op": "hover", "target": _ref(target), **where})
        await self._job.catch_up("read")
        self._job.detours.note_read()
        try:
            row = await self._job.bring(step.row)
        except Refusal as refusal:
            if refusal.code == "no_row":
                return False
            raise
        return await calls.exists(self._job.tab, step.target or "", role=step.role, row=row, within=step.within)

    async def look(self, find: str | None = None, within: Target = None, budget: int | None = None) -> None:
        """A part that is not there costs no call: the whole page is looked at."""
        tab, region, words = self._job.tab, _ref(within), _words(find)
        try:
            await self._look(words, region, budget)
        except Refusal as refusal:
            if region is None:
                raise
            self._job.log.notes.append(
                f"Note: look() took in all of {tab.handle}. {refusal.message.partition('. ')[0]}."
            )
            await self._look(words, None, budget)

    async def _look(self, words: str | None, region: str | None, budget: int | None) -> None:
        tab = self._job.tab
        if words:
            found = await calls.find(tab, words, within=region)
            self._job.show(replace(found, matches=_varied(found.matches)[: _MATCHES_SHOWN * len(phrases_of(words))]))
        else:
            size = min(max(int(_text(budget)), 500), tab.settings.budget) if budget else None
            self._job.show(await calls.observe(tab, within=region, budget=size), whole=region is not None)

    async def controls(
        self, role: str | None = None, name: str | None = None, row: Row | None = None, within: Target = None
    ) -> list[dict[str, Any]]:
        role, name, row = role and _text(role), name and _text(name), None if row is None else as_row(row)
        await self._job.catch_up("read")
        self._job.detours.note_read()
        row = await self._job.bring(row)
        return [
            {"ref": each.ref, "role": each.role, "name": each.name, "value": each.value, "states": list(each.states)}
            for each in await calls.controls(self._job.tab, role=role, name=name, row=row, within=_ref(within))
        ]

    async def rows(
        self,
        within: Target = None,
        *,
        all: bool = False,
        sheet: str | None = None,
        encoding: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> list[Any]:
        region = _ref(within)
        if (found := await self._rows_of_file(region, columns, sheet, encoding)) is not None:
            return found
        return await self._job.rows(region, whole=bool(all))

    async def _rows_of_file(
        self, target: str | None, columns: Sequence[str] | None, sheet: str | None, encoding: str | None
    ) -> list[Any] | None:
        """None if the target is no file."""
        policy = self._job.tab.session.policy
        if not (file := file_rows.file_called(policy, target)):
            if (columns, sheet, encoding) != (None, None, None):
                raise InputError("bad_argument", "sheet, encoding and columns are for a file. Give its path first.")
            return None
        notes: list[str] = []
        rows = await asyncio.to_thread(
            file_rows.read, file, columns, sheet, encoding, notes.append, policy.secrets.withhold
        )
        self._job.log.notes += [f"Note: {inert(note)}" for note in notes]
        return rows

    async def read(self, target: Target = None, query: str | None = None, format: str = "text") -> str:
        return (await self._read(target, query=query and _text(query), format=format)).text

    async def tables(self, target: Target = None) -> list[list[dict[str, str]]]:
        def record(columns: Sequence[str], row: Sequence[str]) -> dict[str, str]:
            unique = [
                name if name and name not in columns[:x] else f"{name or 'column'} {x + 1}"
                for x, name in enumerate(columns)
            ]
            return dict(zip(unique, row, strict=True))

        tables = (await self._read(target, format="tables")).tables
        return [[record(table.columns, row) for row in table.rows] for table in tables]

    async def links(self, target: Target = None) -> list[dict[str, str]]:
        return [{"text": link.text, "url": link.url} for link in (await self._read(target, format="links")).links]

    async def extract(self, schema: Any, target: Target = None) -> Any:
        return (await self._read(target, fields=schema)).data

    async def save(self, path: str, rows: Any) -> str:
        job, policy = self._job, self._job.tab.session.policy
        content = policy.secrets.withhold(files.content_for(_text(path), rows))
        job.saved_bytes += len(content)
        if job.saved_bytes > (most := policy.settings.max_download_mb) * 2**20:
            raise NotDone(Problem("stopped", "limit", f"A program may save {most:g} MB. Save once, at the end."))
        what = counted(len(rows), "row") if isinstance(rows, list | tuple) else "the data"
        file = job.staged.stage(path, content, what, keep_if_refused=job.unattended)
        policy.files.saved.add(file)
        return str(file)

    async def once(self) -> bool:
        if self._block is None:
            raise InputError("bad_argument", "It marks a part of the program. Write that under: if once():")
        return self._job.once.begin(self._block)

    async def develop(self, action: str, subject: str | None = None, /, **arguments: Any) -> Any:
        """Its reply goes into the program's. Gives its data, or else its findings."""
        job, given = self._job, Develop.of(action, subject, arguments | {"target": _ref(arguments.get("target"))})
        report = await perform(job.browser, job.tab, given)
        if given.action not in ("mock", "unmock", "locator"):
            job.log.output.append(Told(report.text))
        findings = [
            {
                "rule": each.rule,
                "ref": each.control and each.control.ref,
                "selector": each.selector,
                "detail": each.detail,
            }
            for each in report.findings
        ]
        return findings if given.action == "compare" or given.value in ("accessibility", "layout") else report.data

    async def recipe(self, path: str, /, **variables: Any) -> dict[str, Any]:
        job = self._job
        if not job.paused_replay:
            await job.wait_for_writes("leaving")
            await job.announce(None)
        values = {name: str(value) for name, value in variables.items()}
        if _text(path).lower().endswith(".py"):
            return await self._call_program(recipe_file(job.browser.files, path, job.folder), values)
        replay = job.paused_replay or Replay(
            sdk.public_tab(job.browser, job.tab), load_recipe(job.browser.files, path, job.folder), values
        )
        replay.pause_at, replay.watch, replay.way_back = job.pause_at, job.watch, job.way_back
        run = await replay.run()
        job.tab, job.paused_replay = sdk.engine_tab(run.tab), replay if run.paused else None
        if run.paused:
            job.log.notes.append(next(run_lines(run)))
            raise Paused
        job.log.done += run.done
        if failure := run.failure:
            # Its earlier steps were done, so it is not safe to repeat as a refused step is.
            state: Literal["unknown", "failed"] = "unknown" if failure.state == "unknown" else "failed"
            problem = problem_of_step(state, failure.code, next(run_lines(run)))
            walled = failure.code == "signed_out" and job.tab.settings.sign_in
            raise NotDone(replace(problem, state="stopped") if walled else problem)
        return run.outputs

    def _is_empty_value(self, text: Any) -> bool:
        """An empty cell leaves its field alone. To clear one, a program writes the empty text out."""
        empty = isinstance(text, str) and not text.strip()
        return empty and self._job.has_empty_value and not _EMPTY_TEXT.search(self._line)

    async def _take(self, op: str, target: Target, where: dict[str, Any], **fields: Any) -> Receipt:
        """`where` holds any of role, row and within."""
        place = {"x": target[0], "y": target[1]} if isinstance(target, tuple) else {"target": _ref(target)}
        if "row" in where and where["row"] is None:
            raise InputError("bad_argument", "row is None, which could be any row. Give one, or leave it out.")
        return await self._job.take(
            Step.parse({"op": op, **place, **where, "within": _ref(where.get("within")), **fields})
        )

    async def _read(self, target: Target, **how: Any) -> Reading:
        tab = self._job.tab
        read = partial(calls.read, tab, target=_ref(target), budget=_WHOLE, **how)
        reading = await (read() if tab.session.policy.download_called(_ref(target)) else self._job.data(read))
        self._job.log.notes += [f"Left out: {note}" for note in reading.notes if not note.startswith("menus")]
        return reading


def _varied(matches: Sequence[Match]) -> tuple[Match, ...]:
    """A few of a table's rows show what they are like."""
    rows = [each for each in matches if each.line.kind == "row"]
    return tuple(each for each in matches if each not in rows[_MATCHES_SHOWN - 1 :])


def _text(given: Any) -> str:
    if not isinstance(given, str | int | float):
        raise InputError("bad_argument", f"Text is needed here, and this is a {type(given).__name__}.")
    return str(given)


def _ref(target: Any) -> str | None:
    if isinstance(target, dict) and "ref" not in target:
        raise InputError("bad_argument", "A row is not a target. Name a control, and give the row as row=.")
    return None if target is None else _text(target["ref"] if isinstance(target, dict) else target)


def _flat(given: Sequence[Any]) -> list[str]:
    return [str(each) for item in given for each in (item if isinstance(item, list | tuple) else [item])]


def _words(find: Any) -> str | None:
    return None if find is None else " | ".join(_flat([find]))


def _signature(method: Any) -> inspect.Signature:
    """As a program sees it: with no self, and with the keywords that `**where` stands for."""
    _, *parameters = inspect.signature(method).parameters.values()
    if parameters and parameters[-1].name == "where":
        keyword = inspect.Parameter.KEYWORD_ONLY
        parameters[-1:] = [inspect.Parameter(name, keyword, default=None) for name in ("role", "row", "within")]
    return inspect.Signature([each.replace(annotation=inspect.Parameter.empty) for each in parameters])


SIGNATURES = {name: _signature(method) for name, method in vars(Functions).items() if not name.startswith("_")}
STEPS = {*OPS, "open", "back", "type_text", "recipe", "save"} & SIGNATURES.keys()
"""Those that do something, and not only look."""


def usage(name: str) -> str:
    return f"{name}{SIGNATURES[name]}".replace("=None", "=").replace("*, ", "").replace(", /", "")
