"""Telling the trace, if one is running, when a tool's call begins and what it replied."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack

from surefoot.engine.features.page_code.runner import ScriptResult
from surefoot.engine.features.recorders import Recorders
from surefoot.engine.features.recorders.trace_values import Call
from surefoot.engine.values.arguments import Arguments
from surefoot.engine.values.results import Image, Receipt, Verdict, View
from surefoot.tools.tool import Reply
from surefoot.tools.workspace import Workspace

Begin = Callable[[Arguments], Arguments]
"""Is given a call's arguments once they are known to be right, and gives them back."""

_CHANGING_PAGES = ("page", "develop")
_TELLING = (View, Receipt, Verdict, ScriptResult, Exception)
"""The values that a card shows more of than their reply."""


async def traced(workspace: Workspace, tool: str, run: Callable[[Begin], Awaitable[Reply]]) -> Reply:
    tracer, name = workspace.browser.feature(Recorders).tracer, tool.removeprefix("browser_")
    if tracer is None:
        return await run(lambda given: given)
    call: Call | None = None
    with ExitStack() as stack:

        def begin(given: Arguments) -> Arguments:
            nonlocal call
            arguments = {key: value for key, value in given if key in given.model_fields_set and value is not None}
            if (name, arguments.get("action")) != ("page", "trace"):  # Its card would change the file that it saves.
                call = stack.enter_context(tracer.call(name, arguments))
            return given

        reply = await run(begin)
        if call is None and reply.is_error:
            call = stack.enter_context(tracer.call(name, {}))
        if call:
            _note(call, reply)
            if isinstance(reply.value, Image):
                tracer.show(call, reply.value.data)
            tab = workspace.browser.find_tab(call.arguments.get("tab")) or workspace.current
            if tab and name in _CHANGING_PAGES and not reply.is_error and not call.picture:
                await tracer.photograph(call, tab)
            elif tab and not call.tab:
                call.tab, call.url = tab.handle, tab.url
        return reply


def _note(call: Call, reply: Reply) -> None:
    call.reply, call.is_error = reply.text, reply.is_error
    call.value = reply.value if isinstance(reply.value, _TELLING) else None
    if call.name == "goal" and not isinstance(reply.value, Exception):
        call.state = reply.value.status
