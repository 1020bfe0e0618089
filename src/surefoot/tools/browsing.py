"""The tools that go, look, act and read."""

from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features import screenshots
from surefoot.engine.values.results import Image, Receipt, Verdict, View
from surefoot.engine.values.steps import Check, Go, Step
from surefoot.errors import InputError
from surefoot.render import Shown, render
from surefoot.render.changes import render_changes
from surefoot.render.events import event_lines, image_text
from surefoot.render.lines import size
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_BUDGET = Field(None, ge=500, le=200_000, description="Bytes; default 6000")
_FIND = Field(None, max_length=500, description='Show only the best matches, to save tokens: "Email | Log in"')


def reply_for(workspace: Workspace, tab: Tab, value: Shown, budget: int | None = None, *, whole: bool = False) -> Reply:
    """The reply for a value, led by whatever has happened to the tab that the caller has not heard of.

    Unless it is to be `whole`, menus that the caller has seen are left out.
    """
    view = value.view if isinstance(value, Receipt) else value
    image = view if isinstance(view, Image) else view.image if isinstance(view, View) else None
    notes = event_lines(tab.take_events(), tab.handle)
    if image and image is not value:
        notes.append(image_text(image))
    room = (budget or tab.settings.budget) - sum(size(note) + 1 for note in notes)
    text = render(value, room, None if whole else workspace.menus)
    if isinstance(view, View):
        workspace.menus.note(view, text)
    failed = isinstance(value, Receipt | Verdict) and not value.ok
    return Reply("\n".join([*notes, text]), failed, (image,) if image else (), value)


class _Searching(TabArguments):
    @field_validator("find", mode="before", check_fields=False)
    @classmethod
    def _joined(cls, find: Any) -> Any:
        return " | ".join(map(str, find)) if isinstance(find, list) else find


class Navigate(_Searching):
    url: str | None = Field(None, max_length=100_000)
    go: Go | None = None
    new: Literal["tab", "session"] | None = Field(None, description="A session has its own cookies")
    find: str | None = _FIND


async def navigate(workspace: Workspace, given: Navigate) -> Reply:
    if bool(given.url) == bool(given.go) or (given.new and given.go):
        raise InputError("bad_argument", "Give either url or go. With new, give url.")
    if given.new is None:
        tab = workspace.tab(given.tab) if given.tab or given.go else await workspace.current_or_new()
        return reply_for(workspace, tab, await calls.navigate(tab, given.url or None, go=given.go, find=given.find))
    browser = workspace.browser
    beside = browser.tab(given.tab) if given.tab else workspace.current
    if given.new == "session":
        session = await browser.open_session()
    else:
        session = beside.session if beside and beside.session in browser.sessions else browser.default_session
    workspace.writes.follow(tab := await browser.open(session=session))
    try:
        view = await calls.navigate(tab, given.url, find=given.find)
    except BaseException:
        await (browser.close_session(session) if given.new == "session" else tab.close())
        raise
    workspace.current = tab
    return reply_for(workspace, tab, view)


class Observe(_Searching):
    synonyms: ClassVar = {"query": "find", "target": "within"}

    find: str | None = Field(None, max_length=500, description="Words to search the whole page for; | parts several")
    within: str | None = Field(None, description="Only this target's part of the page")
    changes: bool = Field(False, description="Only what changed since the last view")
    budget: int | None = _BUDGET


async def observe(workspace: Workspace, given: Observe) -> Reply:
    tab = workspace.tab(given.tab, [given.within])
    if given.find:
        return reply_for(workspace, tab, await calls.find(tab, given.find, within=given.within), given.budget)
    before = tab.shown
    view = await calls.observe(tab, within=given.within, budget=given.budget)
    if given.changes and not given.within and not view.events and not view.image:
        return Reply(render_changes(before, view, given.budget or workspace.settings.budget), value=view)
    return reply_for(workspace, tab, view, given.budget, whole=True)


class Act(_Searching):
    synonyms: ClassVar = {"actions": "steps", "checks": "expect"}

    steps: tuple[Step, ...]
    expect: tuple[Check, ...] = Field((), description="Checks to wait for afterwards, as in browser_verify")
    find: str | None = _FIND

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        if "op" not in given:
            return given
        outer = {key: given.pop(key) for key in ("tab", "expect", "find") if key in given}
        return outer | {"steps": [given]}


async def act(workspace: Workspace, given: Act) -> Reply:
    tab = workspace.tab(given.tab, [step.target for step in given.steps])
    receipt = await calls.act(tab, *given.steps, expect=given.expect, find=given.find)
    workspace.return_to_opener()
    if receipt.view and any(event.kind == "opened" and event.tab == receipt.view.tab for event in receipt.events):
        workspace.current = workspace.browser.find_tab(receipt.view.tab) or workspace.current
    return reply_for(workspace, tab, receipt)


class Read(TabArguments):
    query: str | None = Field(None, max_length=1000, description="Return only the passages that answer this")
    format: Literal["markdown", "text", "links", "tables", "html"] = "markdown"
    target: str | None = Field(None, description="One element, or a downloaded file's path")
    cursor: str | None = None
    fields: dict[str, Any] | list[Any] | None = Field(
        None,
        description='A JSON Schema of the data to extract. Each property may have a "target": label, column or css=…',
    )
    budget: int | None = _BUDGET


async def read(workspace: Workspace, given: Read) -> Reply:
    tab = workspace.tab(given.tab, [given.target])
    return reply_for(workspace, tab, await calls.read(tab, **given.model_dump(exclude={"tab"})), given.budget)


class Screenshot(TabArguments):
    synonyms: ClassVar = {"fullpage": "full_page", "page": "tile", "cursor": "tile"}

    target: str | None = None
    full_page: bool = False
    labels: bool = Field(False, description="Draw the refs")
    tile: int = Field(1, description="Which part of a long page")


async def screenshot(workspace: Workspace, given: Screenshot) -> Reply:
    tab = workspace.tab(given.tab, [given.target])
    return reply_for(workspace, tab, await screenshots.screenshot(tab, **given.model_dump(exclude={"tab"})))


TOOLS = (
    Tool(
        "browser_navigate", "Open a URL, or go back, forward or reload. Returns the view.", Navigate, "write", navigate
    ),
    Tool(
        "browser_observe",
        "The view of the page. With find, searches all of it, scrolling long lists, and returns lines with refs.",
        Observe,
        "read",
        observe,
    ),
    Tool(
        "browser_act",
        "Do up to 50 steps in order, stopping at the first that is not done. Waits for the outcome, and returns each "
        "step's state, the writes it caused and what changed. select works on any dropdown or autocomplete.",
        Act,
        "write",
        act,
    ),
    Tool("browser_read", "Read the page's content. Give query to get just the answer.", Read, "read", read),
    Tool("browser_screenshot", "A picture, for what text cannot show.", Screenshot, "read", screenshot),
)
