"""How a replay's step ends without being done, and how it waits."""

import time
from collections.abc import Sequence

from surefoot.engine.browser import calls
from surefoot.engine.browser.tab import Tab
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Control, State


class Stop(Refusal):
    """A step was not done, and may have sent something. Any other error means that it sent nothing."""

    def __init__(self, state: State, code: str, message: str, candidates: Sequence[Control] = ()) -> None:
        super().__init__(code, message, candidates)
        self.state = state


async def pause(tab: Tab, until: float) -> None:
    await calls.await_change(tab, until - time.monotonic())
