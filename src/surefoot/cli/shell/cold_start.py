"""The cold path: start a session's process for a command that found none."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock

from surefoot.cdp.process import DETACHED
from surefoot.cli.shell import client, output
from surefoot.cli.shell.calls import Call
from surefoot.errors import BrowserError, InputError, SurefootError
from surefoot.server import addresses
from surefoot.storage import private_dir


def run_cold(call: Call, arguments: list[str]) -> int:
    session = client.session_in(arguments)
    try:
        if not client.is_session_name(session):
            raise InputError("bad_argument", "A session's name is up to 40 letters, digits, dashes and underscores.")
        if call.tool is None:
            return client.show(output.answer(f"Session {session} was not running.", as_json=call.where.json)) or 0
        if call.options is None:
            flag = "" if session == "default" else f" --session {session}"
            raise InputError("no_session", f"Session {session} is not running. Start it: surefoot open URL{flag}")
        _start(session, {"config": call.options.config and str(call.options.config), **call.options.given()})
        code = client.forward(arguments)
        if code is None:
            raise BrowserError("session_ended", f"Session {session} ended as soon as it had started. Try again.")
    except SurefootError as error:
        return client.show(output.refusal(error, as_json=call.where.json)) or 1
    return code


def _start(session: str, flags: dict[str, Any]) -> None:
    name = client.server_name_of(session)
    log = addresses.path_of(name).with_suffix(".log")
    private_dir(log.parent)
    with FileLock(log.with_suffix(".lock")):  # Two commands at once must not start two browsers.
        if addresses.is_running(name):
            return
        with log.open("wb") as errors:
            # -P keeps the working folder, which may be anybody's repository, off the import path.
            command = [sys.executable, "-P", "-m", "surefoot.cli.shell.background", session]
            process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, **DETACHED
            )
        assert process.stdin and process.stdout
        with process.stdin:  # Not as arguments, where any user could read a token for as long as the session lasts.
            process.stdin.write(json.dumps({"folder": str(Path.cwd()), "flags": flags}).encode())
        if not process.stdout.readline():
            kind = InputError if process.wait() == 2 else BrowserError
            raise kind("session_failed", log.read_text(encoding="utf-8", errors="replace")[-2000:].strip())
