"""The tool for a page's settings and artifacts."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any, ClassVar, Literal

from pydantic import Field

from surefoot.engine.browser import calls
from surefoot.engine.features import appearance, print_pdf, saved_state
from surefoot.engine.features.recorders import Recorders
from surefoot.errors import InputError
from surefoot.render.events import artifact_text
from surefoot.render.trace import TraceHtml
from surefoot.storage import Artifact
from surefoot.tools.asking import ask_person
from surefoot.tools.browsing import reply_for
from surefoot.tools.tool import Reply, TabArguments, Tool
from surefoot.tools.workspace import Workspace

_POLICIES: tuple[Literal["ask", "accept", "dismiss"], ...] = ("ask", "accept", "dismiss")
_AS_VALUE = ("size", "media", "color_scheme", "policy", "format", "paper")


class Page(TabArguments):
    synonyms: ClassVar = {
        "file": "path", "filename": "path", "dialog": "dialogs", "dialog_policy": "dialogs", "viewport": "resize",
        "emulate_media": "media", "message": "reason", "ask": "ask_person",
    }  # fmt: skip

    action: Literal["pdf", "resize", "media", "dialogs", "save_state", "load_state", "trace", "ask_person"]
    value: str | None = Field(
        None,
        max_length=200,
        description="pdf: a4 landscape. resize: 800x600. media: dark, print, reset. dialogs: accept, dismiss, ask",
    )
    path: str | None = Field(None, max_length=1000)
    reason: str | None = Field(None, max_length=500, description="ask_person: what they should do")

    @classmethod
    def rewrite(cls, given: dict[str, Any]) -> dict[str, Any]:
        words = [given.pop(key) for key in ("value", *_AS_VALUE) if key in given]
        if "width" in given and "height" in given:
            words.append(f"{given.pop('width')}x{given.pop('height')}")
        return given | {"value": " ".join(str(word) for word in words if word is not None) or None}

    @property
    def words(self) -> list[str]:
        return re.findall(r"[^\s,]+", (self.value or "").lower().replace("_", "-"))


async def _pdf(workspace: Workspace, given: Page) -> Reply:
    return _saved("PDF", await print_pdf.save_pdf(workspace.tab(given.tab), given.path, given.words))


async def _resize(workspace: Workspace, given: Page) -> Reply:
    size = re.fullmatch(r"(\d+) ?[x× ] ?(\d+)", " ".join(given.words))
    if size is None:
        raise InputError("bad_argument", "Give the size as value, such as 800x600.")
    tab = workspace.tab(given.tab)
    return reply_for(workspace, tab, await appearance.resize(tab, int(size[1]), int(size[2])))


async def _media(workspace: Workspace, given: Page) -> Reply:
    if not given.words:
        raise InputError("bad_argument", "Give the media as value, such as dark, print or reset.")
    tab = workspace.tab(given.tab)
    return reply_for(workspace, tab, await appearance.emulate_media(tab, given.words))


async def _dialogs(workspace: Workspace, given: Page) -> Reply:
    policy = next((each for each in _POLICIES if given.words == [each]), None)
    if policy is None:
        raise InputError("bad_argument", "Give the policy as value: accept, dismiss or ask.")
    tab = workspace.tab(given.tab)
    await calls.set_dialog_policy(tab, policy)
    # The open one was never read with this policy in mind, so it does not get confirmed by it.
    waiting = " The one that is open still needs a dialog step." if tab.dialog else ""
    effect = "wait for your answer" if policy == "ask" else f"are {policy}ed and reported"
    return Reply(f"From now on, dialogs in {tab.handle} {effect}.{waiting}")


async def _save_state(workspace: Workspace, given: Page) -> Reply:
    session = workspace.tab(given.tab).session
    return _saved("State", await saved_state.save_state(workspace.browser, session, given.path or "state.json"))


async def _load_state(workspace: Workspace, given: Page) -> Reply:
    session = await saved_state.load_state(workspace.browser, given.path or "state.json")
    try:
        tab = workspace.current = await workspace.browser.open(session=session)
    except BaseException:
        await workspace.browser.close_session(session)
        raise
    return Reply(f"Loaded into the new session {session.handle}. You are in its blank tab {tab.handle}; navigate next.")


async def _trace(workspace: Workspace, given: Page) -> Reply:
    recorders = workspace.browser.feature(Recorders)
    destination = workspace.browser.files.destination(given.path, "a trace") if given.path else None
    if recorders.tracer is None:
        recorders.start_trace(TraceHtml)
        return Reply("Tracing from now on; nothing is saved yet. Repeat this call to save the trace so far.")
    file = await recorders.tracer.write(destination.path if destination else None)
    return _saved("Trace", replace(file, replaced=bool(destination and destination.replaces)))


async def _ask_person(workspace: Workspace, given: Page) -> Reply:
    return await ask_person(workspace, (given.reason or given.value or "").strip(), given.tab)


def _saved(what: str, file: Artifact) -> Reply:
    return Reply(f"{what} saved: {artifact_text(file)}", value=file)


_ACTIONS: dict[str, Callable[[Workspace, Page], Awaitable[Reply]]] = {
    "pdf": _pdf,
    "resize": _resize,
    "media": _media,
    "dialogs": _dialogs,
    "save_state": _save_state,
    "load_state": _load_state,
    "trace": _trace,
    "ask_person": _ask_person,
}


async def page(workspace: Workspace, given: Page) -> Reply:
    return await _ACTIONS[given.action](workspace, given)


def asks_person(tool: str, arguments: Any) -> bool:
    """Whether a call is the one that waits for a person, and so goes ahead while they have the browser."""
    try:
        return tool == "browser_page" and Page.parse(arguments).action == "ask_person"
    except InputError:
        return False


_DESCRIPTION = (
    "Page settings and files. State is logins; trace starts, then saves. "
    "ask_person hands over for a sign-in, CAPTCHA or payment."
)
TOOLS = (Tool("browser_page", _DESCRIPTION, Page, "write", page),)
