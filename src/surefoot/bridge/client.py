"""Calling the broker, and starting it when there is none."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from contextlib import AsyncExitStack, suppress

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from surefoot import storage
from surefoot.bridge import liveness
from surefoot.bridge.broker import PORT_TAKEN
from surefoot.bridge.pairing import HOST, Pairing, folder
from surefoot.cdp.process import DETACHED
from surefoot.cdp.websockets_quirks import connect_for_cdp
from surefoot.errors import BrowserError

_RETRY_SECONDS = 0.05


async def call(pairing: Pairing, role: str, **hello: str) -> ClientConnection | None:
    """A connection on which both ends have proved the secret, or None if our broker is not there."""
    if not liveness.broker_is_running():
        return None  # Whatever else may have the port is left alone.
    with suppress(OSError, WebSocketException):  # It is still starting, or just ending.
        async with AsyncExitStack() as unless_proven:
            socket = await connect_for_cdp(f"ws://{HOST}:{pairing.port}/{role}", proxy=None, compression=None)
            unless_proven.push_async_callback(socket.close)
            if await pairing.prove(socket, role):
                await socket.send(json.dumps(hello))
                unless_proven.pop_all()
                return socket
    return None


async def call_or_start(role: str, **hello: str) -> ClientConnection:
    """Keep calling until the broker answers, starting one as needed. The caller sets the deadline."""
    process = None
    while True:
        pairing = Pairing.load()
        if socket := await call(pairing, role, **hello):
            return socket
        if process and process.returncode == PORT_TAKEN:
            raise port_taken(pairing.port)
        if process and process.returncode:
            raise BrowserError("broker_failed", f"The broker failed to start. See {folder() / 'broker.log'}.")
        if (process is None or process.returncode == 0) and not liveness.broker_is_running():
            process = _start_broker()
        await asyncio.sleep(_RETRY_SECONDS)


def port_taken(port: int) -> BrowserError:
    message = (
        f"Another program has port {port}. Close it, or run `surefoot extension install --port N` with a free one."
    )
    return BrowserError("port_taken", message, port=port)


def _start_broker() -> subprocess.Popen[bytes]:
    """Start it apart from this process, which it may outlive."""
    with (folder() / "broker.log").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "surefoot.bridge.broker"],
            env=os.environ | {"SUREFOOT_HOME": str(storage.home())},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **DETACHED,
        )
    threading.Thread(target=process.wait, daemon=True).start()  # Sets `returncode`, and leaves no zombie.
    return process
