"""What Monty's worker would get wrong about the computer that it runs on."""

from __future__ import annotations

import os
import shlex
import sys
import zoneinfo
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic_monty import TimeZone


@contextmanager
def shielded_binary() -> Iterator[str]:
    """A command that starts the worker deaf to the signals which we handle. It still ends when we close its input.

    A terminal sends Ctrl+C to the whole process group, and Monty has no way to start its worker outside ours.
    """
    from pydantic_monty._binary import find_monty_binary

    binary = find_monty_binary()
    with TemporaryDirectory(prefix="surefoot-sandbox-") as folder:
        script = Path(folder, "monty")
        script.write_bytes(os.fsencode(f"#!/bin/sh\ntrap '' INT TERM HUP\nexec {shlex.quote(binary)} \"$@\"\n"))
        script.chmod(0o700)
        can_run = sys.platform != "win32" and os.access(script, os.X_OK) and os.access("/bin/sh", os.X_OK)
        yield str(script) if can_run else binary


def local_zone() -> str | TimeZone:
    """Monty's own is UTC. A name brings the rules for summer time, which the present offset lacks."""
    now = datetime.now().astimezone()
    given = os.environ.get("TZ", "/etc/localtime").removeprefix(":")
    name = (os.path.realpath(given) if given.startswith("/") else given).rpartition("zoneinfo/")[2]
    offset: TimeZone = {"offset_seconds": int((now.utcoffset() or timedelta()).total_seconds()), "name": f"{now:%Z}"}
    try:
        return name if now.astimezone(zoneinfo.ZoneInfo(name)).utcoffset() == now.utcoffset() else offset
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return offset
