"""The tool that runs a program."""

from collections.abc import Awaitable, Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from pydantic import Field

from surefoot.engine.browser.tab import Tab
from surefoot.errors import InputError
from surefoot.plans.oversight import Terms
from surefoot.programs import sandbox
from surefoot.render.lines import cut, size
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_DESCRIPTION = """\
Run Python in a sandbox, with every guard on. Variables last between calls; re, json and csv are imported.
Steps: open(url, find=) back() click(target) fill(target, text, or secret= the name of a stored one) \
select(target, *options) check(target) uncheck(target) hover(target) drag(target, to) upload(target, *files) \
type_text(text) press(key) scroll(how) dialog(accept) tab(handle) wait(text) expect(kind, value) \
recipe(path, **vars). A target is a ref, a name, has=Save|Update \
(a name's first words) or css=…; narrow it with role=, \
within=, row= (its text, or one of rows()). A step waits for its outcome, and raises if not done.
Data: rows(within=) the main table or list, or a file, as dicts; with all=True every page of it, \
and row= turns to its page; \
controls(role=, name=) as {ref, role, name, value}; read(target=, query=) page or download; links() as {text, url}; \
tables() extract(schema) url() exists(target) save(path, rows). if once(): a part for a worker's first row only.
Replies with the writes, and what you print() or look(find=, within=) at; if neither, the view."""
_MISSING = "Not available: it needs the package pydantic-monty, which has no wheel for this system."


class JobArguments(TabArguments):
    dry_run: bool = Field(False, description="Write nothing; make a plan")
    plan: str | None = Field(None, description="File. Without dry_run, send only its writes")
    changes: str | None = Field(None, description="Log to this .csv")

    def terms(self, workspace: Workspace) -> Terms:
        return Terms.of(self.dry_run, self.plan, self.changes, workspace.browser.files.writable)


class Program(JobArguments):
    synonyms: ClassVar = {"source": "code", "program": "code", "script": "code"}

    code: str | None = Field(None, max_length=200_000, description="Omit to go on after Paused")


async def program(workspace: Workspace, given: Program) -> Reply:
    programs = workspace.programs
    tab: Tab | None
    terms = given.terms(workspace)
    if given.code and given.code.strip():
        tab = workspace.tab(given.tab) if given.tab else await workspace.current_or_new()
        run = partial(programs.run, tab, given.code, pauses=workspace.over_mcp, terms=terms)
    else:
        tab = workspace.tab(given.tab) if given.tab else workspace.current
        if terms and not programs.is_paused_under(terms):
            raise InputError("bad_argument", "Give the code too. dry_run, plan and changes are for a program's start.")
        run = partial(programs.resume, tab, named=bool(given.tab))

    async def reply() -> Reply:
        outcome = await run()
        if not given.tab and programs.tab and not programs.tab.closed:
            workspace.current = programs.tab
        return Reply(outcome.text, not outcome.ok, value=outcome)

    return await (only_once(workspace, tab, (given.code.strip(), terms), reply) if tab and given.code else reply())


async def only_once(workspace: Workspace, tab: Tab, job: Hashable, run: Callable[[], Awaitable[Reply]]) -> Reply:
    reply, joined = await workspace.retries.once(tab, job, run)
    note = "Note: the same job was running already, and was not run again. This is its reply.\n" * joined
    return replace(reply, text=cut(note + reply.text, max(size(reply.text), workspace.settings.budget)))


TOOLS = (Tool("browser_program", _DESCRIPTION if sandbox.is_installed() else _MISSING, Program, "write", program),)
