"""One call of a tool, with the books kept around it: the checkpoint, the evidence and the fate of its writes."""

import json
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import Any, Literal

from surefoot import sdk
from surefoot.agent import repeated_writes
from surefoot.agent.checkpoint import Doubt, State
from surefoot.agent.custom_tools import Context, CustomTool
from surefoot.agent.evidence import Snapshot
from surefoot.agent.repeated_writes import Commit
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.write_news import WriteNews
from surefoot.engine.values.results import Receipt, Verdict
from surefoot.engine.values.steps import Step
from surefoot.engine.values.writes import Request, Write
from surefoot.errors import InputError, ModelError, PolicyError, SurefootError
from surefoot.models.outcomes import Pursuit
from surefoot.programs.results import NotDone, Outcome, Problem
from surefoot.recipes import Run
from surefoot.render.lines import cut
from surefoot.render.requests import request_lines
from surefoot.tools import catalogue
from surefoot.tools.browsing import Act, Navigate
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

Effect = Literal["read", "move", "write", "program"]
"""A move goes to another page or changes how it is shown. It neither voids evidence nor counts as the last write."""

_MOVES = ("browser_navigate", "browser_tabs", "browser_page")


class Calls:
    def __init__(
        self, workspace: Workspace, state: State, tools: Sequence[CustomTool], app: Any, save: Callable[[], None]
    ) -> None:
        self.custom = {tool.name: tool for tool in tools}
        self._workspace = workspace
        self._state = state
        self._app = app
        self._save = save
        self._before_resume = list(state.commits)
        self._trusted = False
        self._program_doubt = Doubt(what="", commits=[])
        workspace.programs.before_step = self._before_program_step
        self._effects = {tool.name: tool.effect for tool in catalogue.offered(workspace.settings)}

    @property
    def tab(self) -> Tab | None:
        current = self._workspace.current
        return None if current is None or current.closed else current

    def may_change_logins(self, name: str) -> bool:
        return self._effects.get(name) == "write" or name in self.custom

    async def snapshots(self) -> dict[str, Snapshot] | None:
        """Of every tab, or None if a dialog hides one."""
        tabs = self._workspace.browser.tabs
        if any(tab.dialog for tab in tabs):
            return None
        return {tab.handle: await Snapshot.of(tab) for tab in tabs}

    async def call(self, name: str, arguments: dict[str, Any], *, trusted: bool = False) -> tuple[Reply, list[str]]:
        """The tool's reply, and our notes on it. If `state.doubt` is set afterwards, the run must stop."""
        if name == "browser_program":
            return await self._program(arguments, trusted)
        try:
            tab, steps = self._subject(name, arguments)
            effect = self._effect(name, arguments, steps)
            commits = await self._commits(name, arguments, tab, steps) if effect == "write" else []
            before = await self.snapshots() if effect == "write" else None
        except SurefootError as error:
            return Reply(f"Not run: {error.message}", is_error=True, value=error), []
        if not trusted and (objection := repeated_writes.objection(commits, self._before_resume)):
            return Reply("", is_error=True), [objection]

        notes: list[str] = []
        if effect == "read":
            self._save()
            reply = await self._send(name, arguments)
        else:
            what = cut(f"{name} {json.dumps(arguments, ensure_ascii=False)}", 300)
            reply, notes = await self.guarded(what, commits, lambda: self._send(name, arguments), effect, before)
        if isinstance(reply.value, Receipt | Verdict) and tab:
            tried = isinstance(reply.value, Receipt) and before is not None and _sent(reply.value)
            ledger = self._state.ledger
            notes += [ledger.record(each, tab.handle, tab.url, tried_before=tried) for each in reply.value.checks]
        return reply, [note for note in notes if note]

    async def _program(self, arguments: dict[str, Any], trusted: bool) -> tuple[Reply, list[str]]:
        """It counts as a move, and each of its steps that may write as that write."""
        self._trusted = trusted
        what = cut(f"browser_program {json.dumps(arguments, ensure_ascii=False)}", 300)
        self._program_doubt = Doubt(what=self._workspace.browser.secrets.redact(what), commits=[])
        reply, notes = await self.guarded(what, [], lambda: self._send("browser_program", arguments), "program")
        for tab, result in reply.value.checks if isinstance(reply.value, Outcome) else ():
            notes.append(self._state.ledger.record(result, tab.handle, tab.url, tried_before=False))
        return reply, [note for note in notes if note]

    async def _before_program_step(self, tab: Tab, step: Step | None) -> None:
        """With no step, it is about to replay a recipe."""
        if step and step.traits.harmless:
            return
        commits = await repeated_writes.of_steps(tab, [step]) if step else [Commit("browser_recipe", blind=True)]
        if not self._trusted and (objection := repeated_writes.objection(commits, self._before_resume)):
            raise NotDone(Problem("stopped", "would_repeat", objection))
        self._program_doubt.commits += commits
        self._state.doubt = self._program_doubt
        self._state.ledger.wrote(await self.snapshots())
        self._save()

    async def guarded(
        self,
        what: str,
        commits: list[Commit],
        work: Callable[[], Awaitable[Reply]],
        effect: Effect = "write",
        before: dict[str, Snapshot] | None = None,
    ) -> tuple[Reply, list[str]]:
        """Do work that may write. The checkpoint says so first, so that dying in it leaves the doubt behind."""
        state, browser = self._state, self._workspace.browser
        url, earlier = self.tab.url if self.tab else "", state.ledger.model_copy()
        if effect == "write":
            state.doubt = Doubt(what=browser.secrets.redact(what), commits=commits)
            state.ledger.wrote(before)
        self._save()
        # What a page's scripts send while it loads is not the doing of a move.
        senders = ("form",) if effect == "move" else ("form", "script")

        def counts(write: Write) -> bool:
            return write.sender in senders and (write.own or not write.pending)

        news = WriteNews(browser)
        reply = await work()
        early = news.writes.only(counts).sent
        writes = (await news.settled(browser.settings.call_timeout)).only(counts)
        sent, unknown = writes.sent, writes.unknown
        notes = [f"Answered since: {_listed(sent, url)}."] if sent != early else []

        if effect == "program":
            effect, commits = ("write", self._program_doubt.commits) if state.doubt else ("move", [])
        elif receipts := _receipts(reply.value):
            commits = [each for receipt in receipts for each in repeated_writes.of_receipt(receipt)]
        if not sent and _did_nothing(reply.value):
            state.ledger, state.doubt = earlier, None
            return reply, notes
        state.writes += sent
        by_get = effect == "write" and all(request.acts for request in sent)
        if by_get and self.tab and self.tab.url != url and "?" in self.tab.url:
            state.avoid_url = self.tab.url
        if unknown or (effect == "write" and _in_doubt(reply.value)):
            cause = f" ({_listed(unknown, url)})" if unknown else ""
            state.doubt = Doubt(what=browser.secrets.redact(what) + cause, commits=commits, answered=True)
            return reply, notes
        state.doubt = None
        if sent or any(commit.arguments for commit in commits):
            state.ledger.sent_requests = True
            state.ledger.rejected = _listed(writes.rejected, url) or None
            state.commits += commits
        return reply, notes

    async def _send(self, name: str, arguments: dict[str, Any]) -> Reply:
        if name not in self.custom:
            return await catalogue.call(self._workspace, name, arguments)
        settings, redact = self._workspace.settings, self._workspace.browser.secrets.redact
        context = Context(self._app, sdk.public_tab(self._workspace.browser, self.tab) if self.tab else None)
        reply = await self.custom[name].call(arguments, context, settings.call_timeout)
        return replace(reply, text=cut(redact(reply.text), settings.budget))

    def _subject(self, name: str, arguments: dict[str, Any]) -> tuple[Tab | None, Sequence[Step]]:
        """The tab that a call's steps or checks are about, and the steps."""
        if name == "browser_act":
            act = Act.parse(arguments)
            return self._workspace.tab(act.tab, [step.target for step in act.steps]), act.steps
        handle = arguments.get("tab") if name not in self.custom else None
        return self._workspace.browser.tab(handle) if handle and isinstance(handle, str) else self.tab, ()

    def _effect(self, name: str, arguments: dict[str, Any], steps: Sequence[Step]) -> Effect:
        if name in self.custom:
            return self.custom[name].effect
        if name == "browser_navigate" and Navigate.parse(arguments).go == "reload" and self._shows_a_form_result():
            raise InputError("resubmits", "Reloading could send a form again. Navigate to a url.")
        if name == "browser_recipe" and arguments.get("action") in ("save", "list", "export"):
            return "read"
        if name in _MOVES or (name == "browser_act" and all(step.traits.harmless for step in steps)):
            return "move"
        return self._effects.get(name, "read")

    def _shows_a_form_result(self) -> bool:
        """Whether a page in some tab's history is the direct answer to a POST, which a redirect would have replaced."""
        logged = (each for tab in self._workspace.browser.tabs for each in tab.requests()[0])
        documents = (each.request for each in logged if each.type == "Document")
        return any(each.writes and (each.status or 0) // 100 != 3 for each in documents)

    async def _commits(self, name: str, given: dict[str, Any], tab: Tab | None, steps: Sequence[Step]) -> list[Commit]:
        if name in self.custom:
            return [repeated_writes.of_function(name, given)]
        return await repeated_writes.of_steps(tab, steps) if tab and steps else [Commit(name, blind=True)]


def _receipts(value: object) -> Sequence[Receipt]:
    return [value] if isinstance(value, Receipt) else value.receipts if isinstance(value, Pursuit) else []


def _sent(receipt: Receipt) -> bool:
    return any(each.state not in ("refused", "skipped") and not each.step.traits.harmless for each in receipt.steps)


def _did_nothing(value: object) -> bool:
    if isinstance(value, Receipt | Pursuit):
        return not any(map(_sent, _receipts(value)))
    return isinstance(value, InputError | PolicyError | ModelError)  # A goal raises only before its first step.


def _in_doubt(value: object) -> bool:
    if isinstance(value, Outcome):
        return value.problem is not None and value.problem.state == "unknown"
    if isinstance(value, Run):
        return value.failure is not None and value.failure.state == "unknown"
    steps = (step for receipt in _receipts(value) for step in receipt.steps)
    return isinstance(value, Exception) or any(step.state == "unknown" for step in steps)


def _listed(requests: Sequence[Request], page: str) -> str:
    return ", ".join(request_lines(requests, page))
