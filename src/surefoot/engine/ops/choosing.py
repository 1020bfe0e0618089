"""select, for native lists and for everything that only looks like one."""

from collections.abc import Sequence

from surefoot.cdp.connection import Json
from surefoot.engine import keyboard
from surefoot.engine.ops.attempt import Attempt
from surefoot.engine.ops.keying import replace_text
from surefoot.engine.problems import Refusal
from surefoot.engine.refs import Element
from surefoot.engine.settling import Scope
from surefoot.engine.wording import quote, quote_all

_MOST_SCROLLS = 60
_NO_LISTS = ("checkbox", "radio", "switch", "file", "option")


async def select(attempt: Attempt) -> None:
    step = attempt.step
    target, facts = await attempt.examine("field", "field")
    await choose(attempt, attempt.beside(target, facts.get("control")), facts, step.options or [step.text or ""])


async def choose(attempt: Attempt, control: Element, facts: Json, texts: Sequence[str]) -> None:
    if facts.get("nativeSelect"):
        await _choose_natively(attempt, control, texts)
    elif facts.get("masked") or (facts["kind"] == "none" and attempt.control and attempt.control.role in _NO_LISTS):
        raise Refusal("not_a_list", "It offers no options. Use click, check or fill.")
    else:
        for text in texts:
            await _pick(attempt, control, text)
        # A list that takes several options stays open, over whatever comes next.
        await attempt.watch.settle()
        if (await attempt.driver.call(control.document, "shownChoice", control.id)).get("expanded"):
            await keyboard.tap(attempt.driver, "Escape")
    attempt.driver.holds_typing = True


async def _choose_natively(attempt: Attempt, control: Element, texts: Sequence[str]) -> None:
    await attempt.aim(control)
    result = await attempt.set(control, "choose", texts)
    if result.get("single"):
        raise Refusal("bad_value", "It takes only one option.")
    if "missing" in result:
        why = "is disabled" if result["disabled"] else "is there twice" if result["several"] else "is not there"
        raise _no_option(result["missing"], result["choices"], why)
    await attempt.watch.settle()
    now = (await attempt.driver.call(control.document, "readBack", control.id)).get("value", result["value"])
    if now != result["value"]:
        raise Refusal("did_not_stick", f"The option was chosen, but the page then set it to {quote(now)}.")


def _no_option(text: str, choices: Sequence[str], why: str = "is not there") -> Refusal:
    words = text.casefold().split()
    likeliest = sorted(choices, key=lambda choice: not any(word[:4] in choice.casefold() for word in words))
    return Refusal(
        "no_option", f"The option {quote(text)} {why}. The choices: {quote_all(likeliest)}.", choices=choices
    )


async def _pick(attempt: Attempt, control: Element, text: str) -> None:
    """Open the list, find the option by looking, typing or scrolling, and click it."""
    driver, document = attempt.driver, control.document

    async def options(scope: Scope = "all") -> Json:
        await attempt.watch.settle(scope)
        found: Json = await driver.call(document, "options", control.id, text)
        return found

    await attempt.watch.settle()
    before = (await driver.call(document, "shownChoice", control.id)).get("shown")
    if not (await driver.call(document, "beforeOpening", control.id, attempt.sent)).get("open"):
        await attempt.click(control)
    found = await options("prompt")
    if not found["matches"]:
        found = await options()
    choices = dict.fromkeys(found["choices"])
    typed = not found["matches"] and found["search"]
    if typed:
        await replace_text(attempt, Element(document, typed["id"]), text, keyed=True)
        found = await options()
    for number in range(_MOST_SCROLLS):
        choices |= dict.fromkeys(found["choices"])
        if found["matches"] or not found["list"]:
            break
        scrolled = await driver.call(document, "scroll", found["list"], "down" if number else "top", None)
        if number and not scrolled.get("moved"):
            break
        await driver.call(document, "drawn")
        found = await options()
    if len(found["matches"]) > 1:
        twins = [driver.refs.control(document, facts) for facts in found["matches"]]
        raise Refusal("ambiguous", f"The list is open, and has {quote(text)} more than once. Click one:", twins)
    if not found["matches"]:
        if typed and found["search"]:
            await replace_text(attempt, Element(document, found["search"]["id"]), typed.get("value", ""), keyed=True)
        if not choices:
            raise Refusal("no_option", "It was clicked, but no options appeared. For free text, use fill.")
        if (await options())["choices"]:
            await keyboard.tap(driver, "Escape")
        raise _no_option(text, list(choices))
    if not found["matches"][0]["chosen"]:
        await attempt.click(Element(document, found["matches"][0]["id"]))
    attempt.delivered = True
    if before is not None and text.casefold() not in before.casefold():
        await attempt.watch.settle()
        if (await driver.call(document, "shownChoice", control.id)).get("shown") == before:
            raise Refusal("did_not_stick", "The option was clicked, but the dropdown does not show it as chosen.")
