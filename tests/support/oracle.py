"""Chromium's own accessibility tree, as the judge of what the view lists and calls things."""

import asyncio
import re
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from surefoot import click, fill
from surefoot.engine.act import pointer
from surefoot.engine.values.refusals import Refusal
from surefoot.sdk.objects import engine_tab
from tests.support.caller import own_caller
from tests.support.django_admin import PASSWORD, USERNAME, serve_django_admin
from tests.support.python_docs import serve_python_docs
from tests.support.widgets import serve_widgets

LIBRARIES = "react vue mui antd select2 flatpickr imask quill prosemirror codemirror monaco ag-grid shoelace primereact"
DOCS = ("index.html", "library/functools.html", "tutorial/classes.html", "genindex-Z.html")
ADMIN = ("", "library/book/", "library/book/add/", "auth/user/1/change/")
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


async def measure(pages: Path | None = None, sample: int | None = None) -> Agreement:
    """Compare pages that nobody here wrote. `pages` adds a folder of saved ones."""
    total = Agreement()
    async with AsyncExitStack() as stack:
        caller = await stack.enter_async_context(own_caller(allow_file=[pages] if pages else [], call_timeout=120))
        widgets = await stack.enter_async_context(serve_widgets())
        docs = await stack.enter_async_context(serve_python_docs())
        admin = stack.enter_context(serve_django_admin())
        tab = await caller.browser.open(admin.url)
        await tab.act(fill("Username", USERNAME), fill("Password", PASSWORD), click("Log in"))
        urls = [await widgets.page(name) for name in LIBRARIES.split()]
        urls += [f"{docs}/{path}" for path in DOCS] + [admin.url + path for path in ADMIN]
        urls += [page.resolve().as_uri() for page in sorted(pages.glob("*.html"))] if pages else []
        for url in urls:
            await tab.navigate(url)
            await compare(tab, total, sample)
    return total
