"""Where this user's running servers can be reached. A warm shell command imports this, so it imports little."""

import json
import os
import socket
from pathlib import Path
from typing import Any

VERSION = 1
"""Of the address file, and of the messages that pass through a control socket."""

Message = dict[str, Any]

_PROOF_SECONDS = 10


def folder() -> Path:
    """`run` in the home folder. Asking `storage.home` would add a third to the time of a warm command."""
    if chosen := os.environ.get("SUREFOOT_HOME"):
        return Path(chosen).expanduser().absolute() / "run"
    import platformdirs

    return platformdirs.user_data_path("surefoot", appauthor=False) / "run"


def path_of(name: str) -> Path:
    return folder() / f"{name}.json"


def names() -> list[str]:
    """Servers that have left an address. One that was killed leaves its address behind."""
    return sorted(path.stem for path in folder().glob("*.json"))


def send_request(name: str, request: Message) -> socket.socket | None:
    """Connect to a server and send it a request, or give None if it is not running."""
    try:
        address = json.loads(path_of(name).read_bytes())
        place, key = address["place"], address["key"]
    except (OSError, ValueError, KeyError):
        return None
    connection = socket.socket(socket.AF_UNIX if isinstance(place, str) else socket.AF_INET)
    try:
        connection.connect(place if isinstance(place, str) else ("127.0.0.1", place))
        if isinstance(place, str) or _proves_itself(connection, key):
            connection.sendall(encode({"version": VERSION, "key": key, **request}))
            return connection
    except (ConnectionError, FileNotFoundError, TimeoutError):
        pass
    connection.close()
    return None


def proof(key: str, challenge: str) -> Message:
    """What only a holder of the key can answer. It does not give the key away."""
    import hmac

    return {"proof": hmac.new(key.encode(), ascii(challenge).encode(), "sha256").hexdigest()}


def _proves_itself(connection: socket.socket, key: str) -> bool:
    """A socket is in a private folder, but anyone may take the port of a server that was killed."""
    challenge = os.urandom(16).hex()
    expected = encode(proof(key, challenge))
    connection.settimeout(_PROOF_SECONDS)
    connection.sendall(encode({"challenge": challenge}))
    with connection.makefile("rb") as stream:  # The server says no more until it has the request.
        answer = stream.readline(len(expected))
    connection.settimeout(None)
    return answer == expected


def is_running(name: str) -> bool:
    connection = send_request(name, {"kind": "ping"})
    if connection:
        connection.close()
    return connection is not None


def forget(name: str) -> None:
    for suffix in (".json", ".sock"):
        path_of(name).with_suffix(suffix).unlink(missing_ok=True)


def encode(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"
