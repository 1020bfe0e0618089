"""The demo's script. It stands in for a model: it knows only what the replies tell it."""

import asyncio
import json
import os
import re
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mcp import Client, StdioServerParameters
from mcp_types import TextContent
from rich.console import Console

from surefoot.cli.demo.shop import Shop, open_shop
from surefoot.errors import SurefootError
from surefoot.server.mcp_quirks import ungrouped
from surefoot.settings.conflicts import flag_of


class Narrator:
    """Makes each call, and prints it with its reply and its time."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.seconds: list[float] = []

    def say(self, text: str, style: str = "bold") -> None:
        self._console.print(f"\n{text}", style=style)

    async def call(self, tool: str, *, refused: bool = False, **arguments: Any) -> str:
        self._console.print(f"> {tool} {json.dumps(arguments, ensure_ascii=False)}", style="cyan")
        began = time.perf_counter()
        result = await self._client.call_tool(tool, arguments)
        self.seconds.append(time.perf_counter() - began)
        reply = "\n".join(part.text for part in result.content if isinstance(part, TextContent))
        self._console.print(re.sub(r"(?m)^", "  ", reply), style="yellow" if result.is_error else None)
        self._console.print(f"  {self.seconds[-1] * 1000:.0f} ms", style="dim")
        _require(result.is_error == refused, "that call should have been refused" if refused else "that call failed")
        return reply


async def run_walkthrough(settings: Mapping[str, Any]) -> None:
    """The server gets these settings and no others: the person's profile or policy has no place here."""
    with open_shop() as shop:
        async with ungrouped(Client(_server(settings))) as client:
            await _walk_through(Narrator(client), shop, Path(settings["output_dir"]).expanduser())


def _flags(name: str, value: Any) -> list[str]:
    if isinstance(value, bool):
        return [flag_of(name)] if value else ["--headed"] if name == "headless" else []
    return [f"{flag_of(name)}={each}" for each in (value if isinstance(value, list | tuple) else [value])]


def _server(settings: Mapping[str, Any]) -> StdioServerParameters:
    flags = [flag for name, value in settings.items() for flag in _flags(name, value)]
    kept = {name: value for name, value in os.environ.items() if not re.match("SUREFOOT_(?!HOME$)", name)}
    return StdioServerParameters(command=sys.executable, args=["-P", "-m", "surefoot", "mcp", *flags], env=kept)


async def _walk_through(agent: Narrator, shop: Shop, output: Path) -> None:
    agent.say("1. Open the shop. The reply is the view. This first call also starts the browser.")
    await agent.call("browser_navigate", url=shop.url)

    agent.say("2. Fill in the whole form in one call. The reply holds the outcome.")
    buyer = {"name": "Ada Lovelace", "email": "ada@example.com"}
    form = [
        {"op": "fill", "target": "Name", "text": buyer["name"]},
        {"op": "fill", "target": "Email", "text": buyer["email"]},
        {"op": "select", "target": "Country", "text": "Norway"},
        {"op": "check", "target": "Gift wrap"},
        {"op": "click", "target": "Continue"},
    ]
    pay = _found(r'(e\d+) button "Pay', await agent.call("browser_act", steps=form))

    agent.say("3. Verify it.")
    await agent.call("browser_verify", checks=[{"kind": "text", "value": "in Norway, gift wrapped"}])

    agent.say("4. The shop raises its price behind our back. A click on the button that we were shown is refused.")
    await asyncio.to_thread(shop.change_price, "$47.00")
    await agent.call("browser_act", steps=[{"op": "click", "target": pay}], refused=True)

    agent.say("5. Look again, and choose to pay the new price. The bank opens in a popup.")
    pay = _found(r'(e\d+) button "Pay \$47', await agent.call("browser_observe", find="Pay"))
    receipt = await agent.call("browser_act", steps=[{"op": "click", "target": pay}])
    await agent.call("browser_tabs", action="switch", tab=_found(r"\b(t(?!1\b)\d+)\b", receipt))

    agent.say("6. Approve. The popup closes, and the reply shows what became of the shop.")
    _found("(Thank you)", await agent.call("browser_act", steps=[{"op": "click", "target": "Approve"}]))
    _require(_paid(shop) == [("Ada Lovelace", "$47.00")], f"the shop's ledger holds {shop.orders}")

    agent.say("7. Download the receipt, and check its bytes against what the shop sent.")
    await agent.call("browser_act", steps=[{"op": "click", "target": "Download the receipt"}])
    _require(_downloaded(shop, output), "the downloaded file differs from what the shop sent")

    agent.say("8. Save all that as a recipe, and replay it for someone else, in one call and with no model.")
    await agent.call("browser_recipe", action="save", path="order.json", vars=json.dumps(buyer))
    other = {"name": "Grace Hopper", "email": "grace@example.com"}
    await agent.call("browser_recipe", action="replay", path="order.json", vars=json.dumps(other))
    _require(_paid(shop)[1:] == [("Grace Hopper", "$47.00")], f"the shop's ledger holds {shop.orders}")
    _require(_downloaded(shop, output), "the replay's file differs from what the shop sent")

    ledger = " and ".join(f"{name} at {price}" for name, price in _paid(shop))
    agent.say(f"Done in {len(agent.seconds)} calls and {sum(agent.seconds):.1f} s.", "bold green")
    print(f"The shop's own ledger holds two orders: {ledger}. Both receipts match, byte for byte.")
    print("Next, register the server with your client: surefoot install --help")


def _paid(shop: Shop) -> list[tuple[str, str]]:
    return [(order["name"], order["price"]) for order in shop.orders]


def _downloaded(shop: Shop, output: Path) -> bool:
    return any(path.read_bytes() == shop.receipt() for path in output.rglob("receipt*.csv"))


def _found(pattern: str, reply: str) -> str:
    found = re.search(pattern, reply)
    _require(found is not None, f"nothing in that reply matches {pattern}")
    return found[1] if found else ""


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise SurefootError("demo_failed", f"The demo stopped: {otherwise}. To check this machine: surefoot doctor")
