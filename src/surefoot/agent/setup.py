"""What happens before the planner is asked: the start page, the operator's initial actions, or picking up a run."""

import asyncio
import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from surefoot.agent import history
from surefoot.agent.calls import Calls
from surefoot.agent.checkpoint import State
from surefoot.agent.repeats import of_recipe
from surefoot.agent.results import Stop
from surefoot.cdp.connection import ProtocolError
from surefoot.engine.site_data import Cookie, SiteData
from surefoot.engine.steps import MOST_STEPS, Step
from surefoot.engine.tab import Tab
from surefoot.errors import BrowserError, InputError
from surefoot.models import ToolResult, User
from surefoot.policy.origins import origin_of
from surefoot.recipes import Recipe, replay
from surefoot.storage import read_json
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

log = logging.getLogger(__name__)

Action = str | tuple[Step, ...] | Recipe
"""A URL to open, a batch of steps, or a recipe."""
Outcome = Literal["done", "not-done"]


def actions_from(given: Iterable[Step | str | Recipe] | Recipe | Path | str) -> tuple[Action, ...]:
    """Neighbouring steps make one batch, so that no resume comes between a fill and its click."""
    if isinstance(given, Path | str):
        given = _read(Path(given))
    actions: list[Action] = []
    for each in [given] if isinstance(given, Recipe) else given:
        if isinstance(each, Recipe):
            each.values({})  # Nobody is there to give a variable that has no default.
        if isinstance(each, str | Recipe):
            actions.append(each)
        elif actions and isinstance(actions[-1], tuple) and len(actions[-1]) < MOST_STEPS:
            actions[-1] += (Step.parse(each),)
        else:
            actions.append((Step.parse(each),))
    return tuple(actions)


def _read(path: Path) -> list[Step | str | Recipe]:
    given = read_json(path, "initial actions file")
    if isinstance(given, dict) and "version" in given:
        return [Recipe.parse(given, f"The recipe {path}")]
    if not isinstance(given, list):
        raise InputError("file_invalid", f'{path} must be a recipe, or a list of steps and {{"url": …}} objects.')
    actions: list[Step | str | Recipe] = []
    for number, each in enumerate(given, 1):
        try:
            is_url = isinstance(each, dict) and isinstance(each.get("url"), str) and each.keys() <= {"url", "op"}
            actions.append(each["url"] if is_url else Step.parse(each))
        except InputError as error:
            raise InputError("file_invalid", f"Action {number} of {path} is wrong. {error.message}") from None
    return actions


def pick_up(state: State, reconcile: Outcome | None, note: str | None, allow_repeat: Sequence[str]) -> None:
    """Bring a loaded state up to date with what the operator says. A doubt that is not reconciled stays."""
    if reconcile not in (None, "done", "not-done"):
        raise InputError("bad_argument", "Give --reconcile as done or not-done.")
    if reconcile and not state.doubt:
        raise InputError("nothing_to_reconcile", "No write of this run is in doubt. Resume without --reconcile.")
    if unknown := set(allow_repeat) - {commit.name for commit in state.commits}:
        known = ", ".join(dict.fromkeys(repr(commit.name) for commit in state.commits)) or "none"
        raise InputError("bad_argument", f"{min(unknown)!r} sent no write in this run. Those that did: {known}.")
    if state.doubt and not reconcile:
        return
    state.commits = [commit for commit in state.commits if commit.name not in allow_repeat]
    said = [f"The operator says: {note}"] if note else []
    said += [f"The operator allows {name!r} to be sent again." for name in allow_repeat]
    for number, call in enumerate(history.unanswered(state.messages)):
        cut_off = number == 0 and state.doubt and not state.doubt.answered
        text = "The run was stopped during this call." if cut_off else "Not run: the run was stopped."
        state.messages.append(ToolResult(call.id, call.name, text, is_error=True))
    if state.doubt:
        if reconcile == "done":
            state.commits += state.doubt.commits
            state.ledger.sent_requests = True
        elif not state.messages:
            state.setup_begun -= 1
        verdict = "took effect. Do not repeat it" if reconcile == "done" else "did not take effect"
        said.insert(0, f"The operator has looked: the write whose outcome was unknown {verdict}.")
        state.doubt = None
    state.ledger.void()
    if said and state.messages:
        state.messages.append(User("\n".join(said)))


async def open_page(workspace: Workspace, state: State, start_url: str | None) -> None:
    """Open the page that the run was last on, with its logins, or else the start page."""
    host = workspace.browser.host
    while next(host.ref_numbers) < state.next_ref:  # A ref in the old conversation must not name a new element.
        pass
    if not (url := state.url or start_url):
        workspace.current = workspace.browser.tabs[-1] if workspace.browser.tabs else None
        return
    session = await host.open_session(state.logins) if state.logins else host.default_session
    tab = workspace.current = await session.open(url)
    for snapshots in (state.ledger.start, state.ledger.before or {}):
        renamed = {tab.handle if name == state.tab else f"old {name}": each for name, each in snapshots.items()}
        snapshots.clear()
        snapshots.update(renamed)


async def take_next(workspace: Workspace, calls: Calls, state: State, actions: Sequence[Action]) -> None:
    """Attempt the next initial action. It is counted first, so that no resume attempts it again."""
    action = actions[state.setup_begun]
    state.setup_begun += 1
    if isinstance(action, Recipe):
        reply, _ = await calls.guarded("the initial recipe", of_recipe(action), lambda: _replay(workspace, action))
    elif isinstance(action, str):
        reply, _ = await calls.call("browser_navigate", {"url": action}, trusted=True)
    else:
        steps = [step.model_dump(exclude_defaults=True) for step in action]
        reply, _ = await calls.call("browser_act", {"steps": steps}, trusted=True)
    if not state.doubt and (reply.is_error or state.ledger.rejected):
        cause = f"The site rejected {state.ledger.rejected}." if state.ledger.rejected else _first_fault(reply)
        raise Stop("failed", "setup_failed", f"An initial action failed. {cause} A resume does not attempt it again.")


def _first_fault(reply: Reply) -> str:
    faults = [step.message for step in getattr(reply.value, "steps", ()) if step.state != "done"]
    return faults[0] if faults else reply.text


async def _replay(workspace: Workspace, recipe: Recipe) -> Reply:
    run = await replay(await workspace.current_or_new(), recipe)
    workspace.current = run.tab
    return Reply(f"Step {run.failure.step}: {run.failure.message}" if run.failure else "", not run.ok, value=run)


async def keep_logins(tab: Tab, state: State) -> None:
    """Put the session's logins in the state, unless something else keeps them or they may hold a secret."""
    session = tab.session
    if session.outlives_link or not session.limits.allows_artifacts:
        state.logins = None
    elif not tab.driver.dialogs.open:
        try:
            async with asyncio.timeout(session.host.settings.call_timeout):
                state.logins = await _logins(tab, state.logins)
        except (BrowserError, TimeoutError) as error:
            log.warning("The checkpoint keeps its earlier logins: %r", error)


async def _logins(tab: Tab, earlier: SiteData | None) -> SiteData:
    """The cookies, and this page's local storage over what was known. A full export opens a tab: too slow each step."""
    session = tab.session
    if earlier is None and session.host.settings.storage_state:
        return await session.site_data()
    stores = {store.origin: store.model_dump(by_alias=True) for store in earlier.origins} if earlier else {}
    async with tab.call() as driver:
        jar = await driver.channel.connection.root.send("Storage.getCookies", browserContextId=session.context_id)
        if origin := origin_of(driver.main.url):
            place = {"storageKey": f"{origin}/", "isLocalStorage": True}
            with suppress(ProtocolError):  # An error page or a sandboxed one has no storage.
                stored = await driver.race(driver.channel.send("DOMStorage.getDOMStorageItems", storageId=place))
                items = [{"name": name, "value": value} for name, value in stored["entries"]]
                stores[origin] = {"origin": origin, "localStorage": items}
    cookies = [Cookie.from_browser(cookie) for cookie in jar["cookies"]]
    return SiteData.model_validate({"cookies": cookies, "origins": list(stores.values())})
