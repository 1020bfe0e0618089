"""Every op, defined once. A step's checks, the tool's schema, the shell command and the recipe form follow from here.

Every shell command imports this, so it imports nothing that is slow to load.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Given = dict[str, Any]

LONGEST_TYPED = 2_000
SCROLL = r"(up|down|left|right|top|bottom)?\s*(-?\d{1,9})?(?:px)?"

_ANSWERS = dict.fromkeys(("accept", "ok", "yes", "confirm", "true"), True) | dict.fromkeys(
    ("dismiss", "cancel", "no", "false"), False
)


class Op:
    def __init__(
        self,
        summary: str,
        usage: str,
        example: str,
        *,
        text: str = "",
        advice: str = "",
        fault: Callable[[Given], str | None] = lambda _: None,
        lenient: Callable[[Given], None] = lambda _: None,
        several_inputs: bool = False,
        harmless: bool = False,
        coded_text: bool = False,
    ) -> None:
        self.summary = summary
        targeted = {"target", "place"} & {word.strip("-") for word in usage.split()}
        self.usage = usage.split() + ["--role", "--row", "--within"] * bool(targeted)
        """Its arguments as the shell takes them: `needed`, `[optional]` and `--flag`. A step must have the needed."""
        self.example = example
        self.text = text
        """What a step's `text` means to it."""
        self.advice = advice
        self.fault = fault
        """What else is wrong with a step's arguments, if anything."""
        self.lenient = lenient
        """Rewrites other ways in which models ask for it."""
        self.several_inputs = several_inputs
        """Whether an interruption can leave it half done."""
        self.harmless = harmless
        """Whether it only changes what is shown."""
        self.coded_text = coded_text
        """Whether its text is a code, such as a key's name, and not a person's words."""


def _fill_fault(step: Given) -> str | None:
    return 'needs text. To empty the field, give ""' if step["text"] is None and not step["secret"] else None


def _type_fault(step: Given) -> str | None:
    return f"takes at most {LONGEST_TYPED} characters. Use fill" if len(step["text"]) > LONGEST_TYPED else None


def _scroll_fault(step: Given) -> str | None:
    if re.fullmatch(SCROLL, (step["text"] or "").strip().lower()):
        return None
    return 'takes as text up, down, left, right, top or bottom, and optionally pixels: "down 300"'


def _wait_fault(step: Given) -> str | None:
    return "needs a check, or ms" if step["check"] is None and step["ms"] is None else None


def _options_as_text(given: Given) -> None:
    if isinstance(given.get("text"), list):
        given["options"] = given.pop("text")


def _destination_as_text(given: Given) -> None:
    if "to" not in given and "text" in given:
        given["to"] = given.pop("text")


def _answer_as_word(given: Given) -> None:
    key = next((key for key in ("action", "target", "text") if str(given.get(key)).lower() in _ANSWERS), None)
    if "accept" not in given and (key or "text" in given):
        given["accept"] = _ANSWERS[str(given.pop(key)).lower()] if key else True


def _check_inline(given: Given) -> None:
    if "check" in given:
        return
    if "kind" in given:
        given["check"] = {key: given.pop(key) for key in ("kind", "target", "value", "text") if key in given}
    elif "text" in given:
        given["check"] = {"kind": "text", "value": given.pop("text"), "target": given.pop("target", None)}
    elif "target" in given:
        given["check"] = {"kind": "visible", "target": given.pop("target")}


OPS = {
    "click": Op("Click a target.", "place --button --double --modifiers", '"Place order" --expect "Thank you"'),
    "fill": Op(
        "Replace a field's value.", "target [text] --secret", "Email ada@example.com",
        text="the text", advice="Put -- before text that starts with a dash.", fault=_fill_fault,
    ),
    "type": Op(
        "Type text, key by key.", "text --target", '"Dear Ada" --target Message',
        text="the text", advice="It goes to the caret, or into a target.", fault=_type_fault, several_inputs=True,
    ),
    "select": Op(
        "Choose from a dropdown or an autocomplete.", "target option", "Country Norway",
        text="the option", lenient=_options_as_text, several_inputs=True,
    ),
    "check": Op("Tick a box, or choose a radio button.", "target", '"Gift wrap"'),
    "uncheck": Op("Clear a box.", "target", "Newsletter"),
    "press": Op(
        "Press a key.", "key --target", "Enter --target Search", text="a key such as Mod+a", coded_text=True
    ),
    "hover": Op("Move the pointer over a target.", "place", "Account", harmless=True),
    "drag": Op(
        "Drag one target onto another.", "place to", '"Write the report" Done',
        lenient=_destination_as_text, several_inputs=True,
    ),
    "scroll": Op(
        "Scroll the page, or a part of it.", "[how] --place", "down 300",
        text="up, down, top, bottom, left, right", fault=_scroll_fault, harmless=True, coded_text=True,
    ),
    "upload": Op(
        "Give files to a file field.", "target file", "Receipt scans/march.pdf",
        advice="The session must have been opened with --allow-file for them.", several_inputs=True,
    ),
    "dialog": Op(
        "Answer the open dialog, or else the next.", "answer [text]", "accept",
        text="a prompt's answer", lenient=_answer_as_word,
    ),
    "wait": Op(
        "Wait for text, or for a time.", "[awaited] --ms", '"Export ready"',
        advice="Actions wait for their own outcome, so this is seldom needed.",
        fault=_wait_fault, lenient=_check_inline, harmless=True,
    ),
}  # fmt: skip
