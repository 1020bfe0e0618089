"""Why a step is not done. The page script reports a fact, and this decides what to say and how long to keep trying."""

from collections.abc import Mapping, Sequence
from typing import Any

from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import Control
from surefoot.errors import SurefootError


class Refusal(SurefootError):
    """The step cannot go on. Whether it was refused or failed depends on whether it had already sent anything."""

    def __init__(self, code: str, message: str, candidates: Sequence[Control] = (), **data: Any) -> None:
        super().__init__(code, message, **data)
        self.candidates = tuple(candidates)


PATIENCE = {"covered": 0.5, "inert": 0.5, "hidden": 0.5, "disabled": 1.0, "moving": 3.0, "gone": 0.3, "navigated": 3.0}
"""The obstacles that may pass by themselves, and for how many seconds a step keeps trying."""

SURPRISES = ("write_failed", "form_invalid")
"""The codes of a step whose input was delivered, and that the site or the browser then did not take."""

_MESSAGES = {
    "gone": "It is no longer on the page. Use a ref from the page as it is now.",
    "disabled": "It is disabled.",
    "inert": "It is in a part of the page that takes no input now.",
    "moving": "It keeps moving. Try again when it is still.",
    "unfocused": "It does not keep the keyboard focus. Click it, then use type with no target.",
    "bad_selector": "That is not a valid CSS selector. To match by text, give the text alone as the target.",
}
_UNSEEN = {
    "": ". Open or hover whatever reveals it first.",
    "hidden": ": the page hides it. Open or hover whatever reveals it first.",
    "clipped": ": it has no size, or the box around it clips it. Open or widen that first.",
    "off screen": ": it lies off screen, where scrolling does not reach. Open whatever brings it in first.",
    "untouchable": " to the pointer: the page lets presses pass through it.",
}


def checked(facts: Any) -> Any:
    """What the page script returned, unless that is a problem."""
    if not isinstance(facts, dict) or "problem" not in facts:
        return facts
    code = facts["problem"]
    if code == "covered":
        kind, text = facts["blocker"]["kind"], facts["blocker"]["text"]
        kind = kind if kind.replace("#", "").replace(".", "").replace("-", "").replace("_", "").isalnum() else "a layer"
        raise Refusal(
            code,
            f"It is covered by {kind}{text and ' ' + quote(text)}. Deal with that first.",
            busy=facts["blocker"]["busy"],
        )
    if code == "changed":
        raise Refusal(code, f"{_difference(facts['was'], facts['now'])} That ref is retired; use a current one.")
    if code == "hidden":
        raise Refusal(code, f"It is not visible{_UNSEEN[facts.get('why', '')]}")
    if code == "outside":
        raise Refusal(code, f"The point is outside the {facts['width']} × {facts['height']} viewport. Scroll first.")
    raise Refusal(code, _MESSAGES[code])


def refuse_another_record(retired: Mapping[str, Any]) -> None:
    """A name still matches, but what the caller saw under it may have come to stand for something else."""
    was, now = retired["was"], retired["now"]
    if was["name"] == now["name"] and bool(was["row"]) == bool(now["row"]):
        raise Refusal("changed", f"{_difference(was, now)} If you mean it as it is now, send the step again.")


def _difference(was: dict[str, str], now: dict[str, str]) -> str:
    if (was["role"], was["name"]) != (now["role"], now["name"]):
        return f"It changed from {was['role']} {quote(was['name'])} to {now['role']} {quote(now['name'])}."
    if was["row"] != now["row"]:
        return f"Its row changed from {quote(was['row'])} to {quote(now['row'])}."
    if was["destination"] != now["destination"]:
        return f"It now leads to {quote(now['destination'])}."
    return "It looks the same, but now stands for another record."
