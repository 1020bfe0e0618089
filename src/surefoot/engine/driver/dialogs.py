"""Native dialogs. They stop the page and every call to it, so they are state, and never waited out."""

from collections.abc import Callable
from typing import Literal

from surefoot.cdp.connection import Channel, Json
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Dialog, Event
from surefoot.errors import BrowserError


class DialogOpen(BrowserError):
    def __init__(self, dialog: Dialog) -> None:
        answer = 'Answer it with the step {"op":"dialog","accept":true} or false.'
        super().__init__("dialog_open", f"A {dialog.kind} dialog is open: {quote(dialog.message)}. {answer}")


class Dialogs:
    def __init__(
        self,
        channel: Channel,
        policy: Literal["ask", "accept", "dismiss"],
        report: Callable[[Event], None],
        on_change: Callable[[], None],
    ) -> None:
        self.open: Dialog | None = None
        self.policy = policy
        self.armed: tuple[bool, str | None] | None = None
        """The answer to the next dialog, given beforehand."""
        self.for_person = False
        """Whether a person has the tab. No policy answers in their place."""
        self.count = 0
        """How many have opened, which tells one from the next that says the same."""
        self._channel = channel
        self._report = report
        self._on_change = on_change
        channel.on("Page.javascriptDialogOpening", self._on_opening)
        channel.on("Page.javascriptDialogClosed", self._on_closed)

    def answer(self, accept: bool, text: str | None) -> None:
        """Answer the open dialog, or else the next one."""
        if self.open is None:
            self.armed = accept, text
            return
        dialog, self.open = self.open, None
        self._channel.send(
            "Page.handleJavaScriptDialog", accept=accept, promptText=dialog.default if text is None else text
        )
        self._report(Event("accepted" if accept else "dismissed", dialog.message or dialog.kind))

    def forget_answer(self) -> None:
        """Drop the answer that waits for the next dialog."""
        self.armed = None

    def set_policy(self, policy: Literal["ask", "accept", "dismiss"]) -> None:
        self.policy = policy

    def leave_to_person(self, on: bool) -> None:
        self.for_person = on
        if on:
            self.forget_answer()  # It was meant for a dialog that the agent would raise.

    def _on_opening(self, event: Json) -> None:
        self.open = Dialog(event["type"], event["message"], event.get("defaultPrompt", ""))
        self.count += 1
        armed, self.armed = self.armed, None
        if not self.for_person and (armed or self.policy != "ask"):
            self.answer(*(armed or (self.policy == "accept", None)))
        self._on_change()

    def _on_closed(self, _: Json) -> None:
        self.open = None
        self._on_change()
