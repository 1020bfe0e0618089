"""Chromium's own accessibility tree, as the judge of what the view lists and calls things."""

import asyncio
import re
from dataclasses import dataclass, field

from surefoot.engine.act import pointer
from surefoot.engine.values.refusals import Refusal
from surefoot.sdk.objects import engine_tab

ROLES = {
    "button", "link", "checkbox", "radio", "switch", "textbox", "searchbox", "combobox", "slider", "spinbutton", "tab",
    "menuitem", "DisclosureTriangle",
}  # fmt: skip

# Written apart from the product's own idea of visibility: a point of it can be hit, once it is scrolled to.
CAN_BE_HIT = """function () {
  if (!(this instanceof Element) || this.getRootNode().host?.matches('input')) return false;
  this.scrollIntoView({block: 'center', behavior: 'instant'});
  return [...this.getClientRects()].some((box) => box.width > 1 && box.height > 1 &&
    this.contains(this.getRootNode().elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)));
}"""


@dataclass
class Agreement:
    visible: int = 0
    named: int = 0
    missing: list = field(default_factory=list)
    misnamed: list = field(default_factory=list)
    falsely_covered: list = field(default_factory=list)


def _plain(name):
    """Chromium keeps icon-font glyphs and counts spaces differently."""
    return re.sub("[\\s\\ue000-\\uf8ff\\u200b]", "", name)


async def compare(tab, total, sample=None):
    """Add the open page to `total`. `sample` keeps to about that many controls, spread over the page."""
    driver = engine_tab(tab).driver
    view = await tab.observe(budget=50_000_000)
    nodes = (await driver.channel.send("Accessibility.getFullAXTree"))["nodes"]
    wanted = [node for node in nodes if not node["ignored"] and node.get("role", {}).get("value") in ROLES]

    async def node_of(control):
        element = driver.refs.get(control.ref)
        handle = await driver.handle_to(element.document, "element", element.id)
        return (await element.document.channel.send("DOM.describeNode", objectId=handle))["node"]["backendNodeId"]

    listed = dict(zip(await asyncio.gather(*map(node_of, view.controls)), view.controls, strict=True))
    for node in wanted[:: max(1, len(wanted) // (sample or len(wanted) or 1))]:
        number, name = node["backendDOMNodeId"], node.get("name", {}).get("value", "")
        handle = (await driver.channel.send("DOM.resolveNode", backendNodeId=number))["object"]["objectId"]
        hit = await driver.channel.send("Runtime.callFunctionOn", functionDeclaration=CAN_BE_HIT, objectId=handle)
        if not hit["result"].get("value"):
            continue
        total.visible += 1
        control = listed.get(number)
        if control is None:
            total.missing.append((tab.url, node["role"]["value"], name))
            continue
        if _plain(name):  # Where Chromium has no name, we infer one.
            total.named += 1
            ours = _plain(control.name)
            if ours != _plain(name) and not (ours.endswith("…") and _plain(name).startswith(ours[:-1])):
                total.misnamed.append((name, control.name))
        try:
            await pointer.aim(driver, driver.refs.get(control.ref), disabled_too=True)
        except Refusal as refusal:
            total.falsely_covered.append((tab.url, name, refusal.message))
