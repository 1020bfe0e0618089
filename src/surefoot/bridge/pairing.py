"""The port and secret that a broker, its agents and the extension share, and how each proves that it has them.

The caller sends a nonce, the broker answers with its own, the caller gives its proof, and only then the broker.
So the secret never travels, and a stranger learns nothing. extension/pairing.js is the other side's copy.
"""

import hmac
import json
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from websockets.asyncio.connection import Connection

from surefoot import storage
from surefoot.errors import BrowserError

HOST = "127.0.0.1"
PORTS = range(1024, 65536)
FILE_NAME = "pairing.json"
_VERSION = 1


def folder() -> Path:
    """Where the bridge keeps its state."""
    return storage.home() / "bridge"


@dataclass(frozen=True)
class Pairing:
    port: int
    secret: str = field(repr=False)

    @classmethod
    def load(cls) -> Self:
        path = folder() / FILE_NAME
        if not path.exists():
            raise BrowserError("extension_missing", "The extension is not installed. Run `surefoot extension install`.")
        match storage.read_json(path, "pairing file"):
            case {"version": version, "port": int(port), "secret": str(secret)} if (
                version == _VERSION and port in PORTS and re.fullmatch("[0-9a-f]{64}", secret)
            ):
                return cls(port, secret)
        message = f"This version cannot use {path}. Delete it, then run `surefoot extension install`."
        raise BrowserError("pairing_invalid", message)

    def save(self, directory: Path) -> None:
        stored = {"version": _VERSION, "port": self.port, "secret": self.secret}
        storage.write_atomic(directory / FILE_NAME, json.dumps(stored))

    @property
    def code(self) -> str:
        """What the extension's options page takes."""
        return f"{self.port}-{self.secret}"

    async def prove(self, socket: Connection, role: str) -> bool:
        """The caller's side. True if the other end is our broker."""
        ours = secrets.token_hex(16)
        await socket.send(ours)
        theirs = await socket.recv(decode=True)
        await socket.send(self._proof(role, ours, theirs))
        return hmac.compare_digest(await socket.recv(decode=False), self._proof("broker", ours, theirs).encode())

    async def challenge(self, socket: Connection, role: str) -> bool:
        """The broker's side. True if the caller has the secret."""
        theirs = await socket.recv(decode=True)
        ours = secrets.token_hex(16)
        await socket.send(ours)
        if not hmac.compare_digest(await socket.recv(decode=False), self._proof(role, theirs, ours).encode()):
            return False
        await socket.send(self._proof("broker", theirs, ours))
        return True

    def _proof(self, role: str, caller_nonce: str, broker_nonce: str) -> str:
        # The role stops a proof from being sent back, and the port stops it from being passed on to another port.
        signed = f"{role} {self.port} {caller_nonce} {broker_nonce}"
        return hmac.new(self.secret.encode(), signed.encode(), "sha256").hexdigest()
