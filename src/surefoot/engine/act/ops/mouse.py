"""click, hover, check, uncheck and scroll."""

import time

from surefoot.engine.act import pointer
from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.catching_up import catch_up
from surefoot.engine.act.leaving import confirm_typed, remember, tick_text
from surefoot.engine.driver.across_frames import follow_inward, next_change
from surefoot.engine.driver.driver import RESERVE
from surefoot.engine.driver.page_facts import Ticked
from surefoot.engine.driver.refs import Element
from surefoot.engine.values import limits
from surefoot.engine.values.keys import on_system, parse_modifiers
from surefoot.engine.values.refusals import Refusal
from surefoot.engine.values.results import Point

_WHEEL = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0), "bottom": (0, 1000), "top": (0, -1000)}
_WHEEL_PIXELS = 400
_OFF_A_BOX = 16


async def given_point(attempt: Attempt, x: float | None, y: float | None) -> Point:
    """A point that the caller chose. The receipt says what was there."""
    driver, point = attempt.driver, Point(x or 0, y or 0)
    top = await driver.document()
    facts = await driver.page(top).pointed_at(point.x, point.y)
    if attempt.control is None and facts.get("control"):
        attempt.control = driver.refs.control(top, facts["control"])
    return point


async def click(attempt: Attempt) -> None:
    step = attempt.step
    how = step.button, step.count, on_system(parse_modifiers(step.modifiers), mac=attempt.driver.mac)
    if step.aimed:
        target = await attempt.target("clickable")
        if attempt.control and attempt.control.role in ("button", "link", "menuitem"):
            await confirm_typed(attempt.driver, leaving_for=target)
        if attempt.control and attempt.control.role == "link":
            await catch_up(attempt.driver, attempt.work.cursor, "leaving", attempt.driver.deadline - 2 * RESERVE)
        if how == ("left", 1, 0) and await opens_on_arrival(attempt, target):
            attempt.note = "It opened as the pointer came, and a click would have closed it."
            return
        await attempt.click(target, *how)
        attempt.driver.typing.forget_all()
        return
    attempt.driver.typing.forget_all()
    point = await given_point(attempt, step.x, step.y)
    attempt.sent = True
    await pointer.click_at(attempt.driver, point, *how)


async def opens_on_arrival(attempt: Attempt, target: Element) -> bool:
    """Bring the pointer to a closed item of a menu, and say whether that has opened its submenu."""
    driver, control = attempt.driver, attempt.control
    if not (control and control.role == "menuitem" and "collapsed" in control.states):
        return False
    await driver.race(pointer.mouse(driver, "mouseMoved", await attempt.aim(target)))
    opened = "expanded" in (await driver.on(target).describe())["states"]
    attempt.sent |= opened
    return opened


async def hover(attempt: Attempt) -> None:
    driver, step = attempt.driver, attempt.step
    if step.aimed:
        point = await attempt.aim(await attempt.target(), disabled_too=True)
    else:
        point = await given_point(attempt, step.x, step.y)
    attempt.sent = True
    await driver.race(pointer.mouse(driver, "mouseMoved", point))


async def tick(attempt: Attempt) -> None:
    wanted = attempt.step.op == "check"
    target, aspects = await attempt.examine("checkable", "tickable")
    facts = aspects["tickable"]
    if facts["checked"] is None:
        raise Refusal("not_checkable", "It is not a checkbox, radio button or switch whose state shows. Use click.")
    if facts["checked"] is wanted:
        attempt.note = f"It was {attempt.step.op}ed already."
        return
    if facts["radio"] and not wanted:
        raise Refusal("not_checkable", "A radio button cannot be unchecked. Check another of its group.")
    await click_until(attempt, attempt.beside(target, facts["control"]), wanted, mixed=facts["checked"] == "mixed")


async def click_until(attempt: Attempt, box: Element, wanted: bool, *, mixed: bool) -> None:
    """`mixed` says that the box is partly ticked to begin with."""
    for _ in range(2):
        await attempt.click(box)
        attempt.delivered = True
        await attempt.work.settle()
        # A box that has left the page has had its effect, as in a list of things to do.
        now, until = await _ticked_at_rest(attempt, box), time.monotonic() + limits.RESTYLED_WITHIN
        while now and now["checked"] not in (wanted, "mixed") and not mixed and time.monotonic() < until:
            await next_change(attempt.driver, limits.POLL)
            now = await attempt.driver.touched(box).ticked()
        if now is None or now["checked"] is wanted:
            attempt.driver.typing.note_entry()
            alone = attempt.control is not None and attempt.control.role in ("checkbox", "switch")
            remember(attempt, box, "tick" if alone else "one_of", tick_text(wanted))
            return
        if now["checked"] is None:
            raise Refusal("did_not_stick", "It was clicked, but its look no longer tells whether it is checked.")
        if not mixed and now["checked"] != "mixed":  # Only a box of three states takes two.
            break
    raise Refusal("did_not_stick", f"It was clicked, but is still {'unchecked' if wanted else 'checked'}.")


async def _ticked_at_rest(attempt: Attempt, box: Element) -> Ticked | None:
    """A drawn box may take a colour under the pointer, which is no state."""
    driver = attempt.driver
    now = await driver.touched(box).ticked()
    if now and now["underPointer"] and (point := driver.pointer):
        await driver.race(pointer.mouse(driver, "mouseMoved", Point(point.x + _OFF_A_BOX, point.y)))
        await attempt.work.settle()
        return await driver.touched(box).ticked()
    return now


async def scroll(attempt: Attempt) -> None:
    driver, step = attempt.driver, attempt.step
    direction, pixels = step.scrolling
    document = await driver.document()
    if step.x is not None:  # A map or a canvas scrolls by its own rules, so it gets the wheel.
        point = await given_point(attempt, step.x, step.y)
        across, down = (unit * (pixels or _WHEEL_PIXELS) for unit in _WHEEL[direction or "down"])
        attempt.sent = True
        await driver.race(pointer.mouse(driver, "mouseWheel", point, deltaX=across, deltaY=down))
    else:
        element = await attempt.target("scroller") if step.aimed else None
        inner = element.document if element else document
        facts = await driver.page(inner).scroll(element.id if element else None, direction, pixels)
        _, facts = await follow_inward(driver, inner, facts, lambda page: page.scroll(None, direction, pixels))
        attempt.sent = True
        if facts.get("atEnd"):
            attempt.note = "It reached the end." if facts["moved"] else "It was at the end already."
    attempt.delivered = True
    await driver.page(document).drawn()
