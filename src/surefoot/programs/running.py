"""The SDK's way to run a program."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from surefoot import sdk
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.plans.oversight import Terms
from surefoot.programs.interpreter import Interpreter
from surefoot.programs.results import Outcome


class _Interpreters(dict[Session, Interpreter]):
    """A browser's interpreters, one for each of its sessions."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    def __missing__(self, session: Session) -> Interpreter:
        return self.setdefault(session, Interpreter(self._browser))

    async def drop_closed(self) -> None:
        for session in [each for each in self if each not in self._browser.sessions]:
            await self.pop(session).discard()


async def run_program(
    tab: sdk.Tab,
    code: str,
    variables: Mapping[str, Any] | None = None,
    *,
    dry_run: bool = False,
    plan: str | Path | None = None,
    changes: str | Path | None = None,
) -> Outcome:
    """Run a program, starting in `tab`. What went wrong is in the outcome.

    It gets `variables` as the dictionary `vars`. Its own variables last for as long as the tab's session.
    A `dry_run` writes nothing and saves a `plan`. A real run keeps to its `plan`, and logs its `changes`.
    """
    interpreters, inner = sdk.engine_browser(tab).feature(_Interpreters), sdk.engine_tab(tab)
    await interpreters.drop_closed()
    inputs = None if variables is None else {"vars": dict(variables)}
    return await interpreters[inner.session].run(inner, code, inputs=inputs, terms=Terms.of(dry_run, plan, changes))
