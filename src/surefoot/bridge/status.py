"""Each hop between an agent and the person's browser, and whether it holds."""

import asyncio
import json
from contextlib import suppress
from typing import NamedTuple

from websockets.exceptions import ConnectionClosed

from surefoot.bridge import client, liveness
from surefoot.bridge.pairing import HOST, Pairing, folder
from surefoot.cdp.connection import Json
from surefoot.errors import SurefootError

_ANSWER_SECONDS = 5
_ABSENT = {
    None: "Open the browser, and check at chrome://extensions that Surefoot is loaded and on. "
    "`surefoot extension install` prints the steps.",
    "secret": "The extension has another secret. Paste the output of `surefoot extension code` into its options.",
    "version": "The extension is from another version. Run `surefoot extension install`, then reload it.",
}


class Hop(NamedTuple):
    name: str
    holds: bool
    detail: str
    """How it stands, or the fix."""


async def chain() -> list[Hop]:
    """Each hop, up to the first that does not hold. Starts nothing."""
    try:
        pairing = Pairing.load()
    except SurefootError as error:
        return [Hop("installed", False, error.message)]
    installed = Hop("installed", True, f"Paired on port {pairing.port}.")
    report = await _ask(pairing)
    if report is None:
        return [installed, Hop("broker", False, _why_no_broker(pairing))]
    agents = ", ".join(json.dumps(label, ensure_ascii=False) for label in report["agents"]) or "none"
    broker = Hop("broker", True, f"Listening on {HOST}:{pairing.port}. Agents: {agents}.")
    if not (extension := report["extension"]):
        return [installed, broker, Hop("extension", False, _ABSENT[report["turnedAway"]])]
    uploads = "" if extension["fileAccess"] else ' Uploads need "Allow access to file URLs" in its details.'
    return [installed, broker, Hop("extension", True, f"Connected from {extension['browser']}.{uploads}")]


async def _ask(pairing: Pairing) -> Json | None:
    with suppress(TimeoutError, ConnectionClosed):  # Reported as a broker that does not answer.
        async with asyncio.timeout(_ANSWER_SECONDS):
            if socket := await client.call(pairing, "status"):
                async with socket:
                    report: Json = json.loads(await socket.recv())
                    return report
    return None


def _why_no_broker(pairing: Pairing) -> str:
    if liveness.broker_is_running():
        return f"The broker is running but does not answer. See {folder() / 'broker.log'}."
    if not liveness.port_is_free(pairing.port):
        return client.port_taken(pairing.port).message
    return "Not running. It starts with the first call of `surefoot mcp --extension`."
