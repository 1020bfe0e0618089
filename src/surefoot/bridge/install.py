"""Write the extension out: unpacked and paired, or as a zip for a store."""

import io
import random
import secrets
import zipfile
from importlib import resources
from pathlib import Path

from filelock import FileLock

from surefoot import storage
from surefoot.bridge import client, liveness
from surefoot.bridge.pairing import FILE_NAME, PORTS, Pairing, folder
from surefoot.errors import BrowserError, InputError

_QUIET_PORTS = range(20000, 32768)
"""Above the ports that servers favour, and below those that systems hand to outgoing connections."""


def install(directory: Path | None = None, port: int | None = None) -> Path:
    """Write the unpacked extension, paired with this user's home, and return its folder. A pairing is kept."""
    target = (directory or storage.home() / "extension").expanduser().absolute()
    if target.exists() and not _is_empty_or_ours(target):
        raise InputError("folder_in_use", f"{target} holds something else. Choose a new or empty folder.")
    # First, so that a folder left half written is known for ours.
    pair(port).save(target)
    for name, content in _files().items():
        storage.write_atomic(target / name, content)
    storage.private_dir(target)
    return target


def pair(port: int | None = None) -> Pairing:
    """This home's pairing, made if there is none, and moved to `port` if one is given."""
    if port is not None and port not in PORTS:
        raise InputError("port_invalid", f"The port must be from {PORTS[0]} to {PORTS[-1]}, not {port}.")
    with FileLock(storage.private_dir(folder()) / "pairing.lock"):
        old = Pairing.load() if (folder() / FILE_NAME).exists() else None
        if old and port in (None, old.port):
            return old
        if port and not liveness.port_is_free(port):
            raise client.port_taken(port)
        pairing = Pairing(port or _free_port(), old.secret if old else secrets.token_hex(32))
        pairing.save(folder())
        return pairing


def build_zip(path: Path) -> Path:
    """Write the extension as a store takes it. It holds no secret, and is paired through its options page."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(_files().items()):
            entry = zipfile.ZipInfo(name)  # With its fixed date, so that the same files give the same zip.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    target = path.expanduser().absolute()
    storage.write_atomic(target, buffer.getvalue())
    return target


def _files() -> dict[str, bytes]:
    source = resources.files("surefoot.bridge") / "extension"
    return {file.name: file.read_bytes() for file in source.iterdir() if file.name != "tsconfig.json"}


def _is_empty_or_ours(directory: Path) -> bool:
    if not directory.is_dir():
        return False
    names = {path.name for path in directory.iterdir() if not path.name.startswith(".")}
    is_ours = FILE_NAME in names and (names <= {FILE_NAME, *_files()} or {"worker.js", "pairing.js"} <= names)
    return is_ours or not any(directory.iterdir())


def _free_port() -> int:
    for port in random.sample(_QUIET_PORTS, 100):
        if liveness.port_is_free(port):
            return port
    raise BrowserError("port_taken", "No port on 127.0.0.1 can be opened. Check the firewall or sandbox.")
