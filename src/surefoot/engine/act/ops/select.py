"""select, for native lists and for everything that only looks like one."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from surefoot.engine.act import keyboard
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.leaving import leave, overrule, remember
from surefoot.engine.act.ops.keys import replace_text, tap_in_place
from surefoot.engine.act.ops.mouse import click_until, opens_on_arrival
from surefoot.engine.driver.across_frames import next_change
from surefoot.engine.driver.frames import DocumentGone
from surefoot.engine.driver.page_facts import ControlFacts, FieldFacts, OpenList
from surefoot.engine.driver.refs import Element
from surefoot.engine.values.names import fold
from surefoot.engine.values.quoting import quote, quote_all
from surefoot.engine.values.refusals import Refusal

_MOST_SCROLLS = 60
_OPENING_PATIENCE = 1.0
"""For a list that opens by steps which settling cannot see."""
_PROMPT = re.compile(r"\W*(please )?(choose|select|pick)\b", re.IGNORECASE)
_NO_LISTS = ("checkbox", "radio", "switch", "file", "option")


async def select(attempt: Attempt) -> None:
    step = attempt.step
    target, aspects = await attempt.examine("choice", "choice")
    facts = aspects["choice"]
    await choose(attempt, attempt.beside(target, facts.get("control")), facts, step.options or [step.text or ""])


async def choose(attempt: Attempt, control: Element, facts: FieldFacts, texts: Sequence[str]) -> None:
    if facts.get("nativeSelect"):
        await _choose_natively(attempt, control, texts)
    elif listed := facts.get("listed"):
        await _choose_listed(attempt, control, listed, texts[0])
    elif facts["kind"] == "group":
        if facts["single"] and len(texts) > 1:
            raise Refusal("bad_value", "It takes only one option.")
        for text in texts:
            await _choose_in_group(attempt, control, text)
    elif facts.get("masked") or (facts["kind"] == "none" and attempt.control and attempt.control.role in _NO_LISTS):
        raise Refusal("not_a_list", "It offers no options. Use click, check or fill.")
    else:
        for text in texts:
            await _pick(attempt, control, text)
        await close_list(attempt, control)
        await _confirm_all(attempt, control, texts)
    attempt.driver.typing.forget(control)
    if not attempt.note and facts["kind"] != "group":
        with suppress(DocumentGone):  # The choice has led to another page.
            held = await attempt.driver.touched(control).read_back()
            remember(attempt, control, "choice", held["value"] if held else "")
    attempt.driver.typing.note_entry()


async def _confirm_all(attempt: Attempt, control: Element, texts: Sequence[str]) -> None:
    """A dropdown that shows the last option alone, and no count of others, has kept only that."""
    shown = await attempt.driver.touched(control).shown_choice() if len(texts) > 1 else None
    said = fold(" ".join(shown["chosen"])) if shown else ""
    *earlier, last = (fold(text) in said for text in texts)
    if last and earlier and not any(earlier) and not re.search(r"\d|…", said.replace(fold(texts[-1]), "")):
        raise Refusal("did_not_stick", f"It takes only one option, and now holds {quote(texts[-1])}.")


async def offers(attempt: Attempt, control: Element, text: str) -> bool:
    return bool((await attempt.driver.page(control.document).options(control.id, text))["matches"])


async def is_list_open(attempt: Attempt, control: Element) -> bool:
    return bool(await attempt.driver.touched(control).list_open())


async def close_list(attempt: Attempt, control: Element) -> None:
    """An open list lies in the way. Escape may close a dialog too, so it needs the markup's word or is last."""
    driver = attempt.driver
    await attempt.work.settle()
    if (shown := await driver.touched(control).shown_choice()) and shown["expanded"]:
        await keyboard.tap(driver, "Escape")
        await attempt.work.settle()
    if await is_list_open(attempt, control):
        await driver.touched(control).press_outside()
        await attempt.work.settle()
        if await is_list_open(attempt, control):
            await keyboard.tap(driver, "Escape")
            await attempt.work.settle()


async def _choose_listed(attempt: Attempt, field: Element, listed: list[tuple[str, str]], text: str) -> None:
    """A datalist is the browser's own window, and picking from it only puts the value in."""
    value = next((value for value, label in listed if text.casefold() in (value.casefold(), label.casefold())), None)
    if value is None:
        raise _no_option(text, [value for value, _ in listed])
    await attempt.aim(field)
    await replace_text(attempt, field, value, keyed=False)
    attempt.delivered = True
    if (held := await leave(attempt, field)) not in (None, value):
        raise Refusal("did_not_stick", f"The option was entered, but the page then set it to {quote(held or '')}.")


async def _choose_in_group(attempt: Attempt, group: Element, text: str) -> None:
    """Its options show all the time: radio buttons, boxes, tabs, or the rows of a list."""
    option = await _Search(attempt, group, text, opened=False).option()
    chosen = Element(group.document, option["id"])
    if option["chosen"] or "checked" in option["states"]:
        return
    if option["role"] in ("radio", "checkbox", "switch", "menuitemradio", "menuitemcheckbox"):
        await click_until(attempt, chosen, True, mixed="mixed" in option["states"])
    else:
        await attempt.click(chosen)
        attempt.delivered = True
        overrule(attempt)


async def _choose_natively(attempt: Attempt, control: Element, texts: Sequence[str]) -> None:
    await attempt.aim(control)
    result = await attempt.set(attempt.driver.on(control).choose(texts))
    if result.get("single"):
        raise Refusal("bad_value", "It takes only one option.")
    if "missing" in result:
        why = "is disabled" if result["disabled"] else "is there twice" if result["several"] else "is not there"
        raise _no_option(result["missing"], result["choices"], why)
    await attempt.work.settle()
    now = await attempt.driver.touched(control).read_back()
    if now and now["value"] != result["value"]:
        # A list of commands, such as "Add filter", does what was chosen and goes back to its prompt.
        obeyed = now["value"] == result.get("prompt") and attempt.work.had_effect
        if obeyed and not await attempt.driver.page(control.document).shows_alarm():
            attempt.note = "The page acted on it, and then reset the list."
            return
        raise Refusal("did_not_stick", f"The option was chosen, but the page then set it to {quote(now['value'])}.")


def _no_option(text: str, choices: Sequence[str], why: str = "is not there") -> Refusal:
    words = text.casefold().split()
    likeliest = sorted(choices, key=lambda choice: not any(word[:4] in choice.casefold() for word in words))
    return Refusal(
        "no_option", f"The option {quote(text)} {why}. The choices: {quote_all(likeliest)}.", choices=choices
    )


async def _pick(attempt: Attempt, control: Element, text: str) -> None:
    """Open the list, click the option, and see that the dropdown took it."""
    driver, document = attempt.driver, control.document
    await attempt.work.settle()
    before = await driver.touched(control).shown_choice()
    if not ((state := await driver.touched(control).before_opening(attempt.sent)) and state["open"]):
        if attempt.control and attempt.control.role == "treeitem":  # A click on one may open its page instead.
            await tap_in_place(attempt, control, "ArrowRight")
        elif not await opens_on_arrival(attempt, control):
            await _open(attempt, control)
    search = _Search(attempt, control, text)
    option = await search.option()
    if not option["chosen"]:
        await attempt.click(Element(document, option["id"]))
    attempt.delivered = True
    picked, choices = fold(option.get("text") or text), set(map(fold, search.choices))
    # The button of a menu says the same whatever is chosen, and so is not one of its own options.
    if before is None or (before["shown"] is None and fold(before["face"]) not in choices):
        return
    await attempt.work.settle()
    if (now := await driver.touched(control).shown_choice()) is None:
        return
    unchanged = (now["shown"], now["face"]) == (before["shown"], before["face"])
    unshown = (unchanged or _PROMPT.match(now["face"])) and fold(text) not in fold(now["shown"] or now["face"])
    if unshown or fold(now["face"]) in choices - {picked, fold(text)}:
        shows = f"shows {quote(now['face'])}" if now["face"] else "does not show it as chosen"
        raise Refusal("did_not_stick", f"The option was clicked, but the dropdown {shows}.")


async def _open(attempt: Attempt, control: Element) -> None:
    try:
        await attempt.click(control)
    except Refusal as refusal:
        if refusal.code != "slipped":  # A list that opens on the press may push its own face away.
            raise


@dataclass
class _Search:
    """The search for one option in a dropdown that has just been opened."""

    attempt: Attempt
    control: Element
    text: str
    opened: bool = True
    choices: dict[str, None] = field(default_factory=dict)
    """Every option that has been seen on the way."""

    async def option(self) -> ControlFacts:
        """Find it by looking, typing or scrolling. If it is not there, the dropdown is left as it was."""
        found, until = await self._look(), time.monotonic() + _OPENING_PATIENCE
        while self.opened and not (found["choices"] or found["search"]) and (left := until - time.monotonic()) > 0:
            await next_change(self.attempt.driver, left)
            found = await self._look()
        box = None if found["matches"] or not self.opened else found["search"]
        if box:
            before = dict(self.choices)
            await self._type(box, self.text)
            found = await self._look()
            if before and len(found["choices"]) == 1 and self.text[:3].casefold() not in found["choices"][0].casefold():
                self.choices = before  # It is a notice, such as "No results".
        found = await self._scroll_through(found)
        if len(found["matches"]) == 1:
            return found["matches"][0]
        if found["matches"]:
            twins = [self.attempt.driver.refs.control(self.control.document, facts) for facts in found["matches"]]
            raise Refusal(
                "ambiguous", f"The list is open, and has {quote(self.text)} more than once. Click one:", twins
            )
        if box and found["search"]:
            await self._type(found["search"], box.get("value", ""))
        if not self.choices:
            why = "It was clicked, but no options appeared." if self.opened else "It shows no options."
            raise Refusal("no_option", f"{why} For free text, use fill.")
        if self.opened and (await self._look())["choices"]:
            await keyboard.tap(self.attempt.driver, "Escape")
        raise _no_option(self.text, list(self.choices))

    async def _look(self) -> OpenList:
        await self.attempt.work.settle()  # Until then a near match may stand where the option is about to.
        found = await self.attempt.driver.page(self.control.document).options(self.control.id, self.text)
        self.choices |= dict.fromkeys(found["choices"])
        return found

    async def _type(self, box: ControlFacts, text: str) -> None:
        await replace_text(self.attempt, self.attempt.beside(self.control, box), text, keyed=True)

    async def _scroll_through(self, found: OpenList) -> OpenList:
        driver, document = self.attempt.driver, self.control.document
        for number in range(_MOST_SCROLLS):
            if found["matches"] or not found["list"]:
                break
            scrolled = await driver.page(document).scroll(found["list"], "down" if number else "top", None)
            if number and not scrolled.get("moved"):
                break
            await driver.page(document).drawn()
            found = await self._look()
        return found
