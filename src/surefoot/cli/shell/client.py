"""The warm path: hand the arguments to the session's process, and print its answer. Every import here costs time."""

import io
import json
import os
import sys

from surefoot.cli.shell import COMMANDS

UNKNOWN = 3
"""The exit code when input may or may not have reached the page."""


def forward(arguments: list[str]) -> int | None:
    """Run a command in its session and give the exit code, or give None if no session ran it."""
    if not arguments or not any(arguments[0] in commands for commands in COMMANDS.values()):
        return None
    session = session_in(arguments)
    if not is_session_name(session):
        return None
    from surefoot.server.addresses import send_request

    request = {
        "kind": "command",
        "arguments": arguments,
        "folder": os.getcwd(),  # noqa: PTH109 - It has to be text.
        "input": input_for(arguments),
        "variables": {name: value for name, value in os.environ.items() if name.startswith("SUREFOOT_")},
    }
    connection = send_request(server_name_of(session), request)
    if connection is None:
        return None
    try:
        with connection, connection.makefile("rb") as stream:
            while "notice" in (answer := json.loads(stream.readline())):
                print(answer["notice"], file=sys.stderr, flush=True)
    except (ConnectionError, ValueError):
        lost = "The session ended during the command, which may have had an effect. Open the page again, and look."
        answer = {"code": UNKNOWN, "err": lost}
    return show(answer)


def show(answer: dict[str, int | str]) -> int | None:
    """Print an answer and give its exit code. An empty one means that the command was not understood."""
    try:
        for part, stream in (("out", sys.stdout), ("err", sys.stderr)):
            if part in answer:
                print(answer[part], file=stream, flush=True)
    except BrokenPipeError:  # The reader, such as `head`, has had enough. Python would flush once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return int(answer["code"]) if answer else None


def session_in(arguments: list[str]) -> str:
    for word, following in zip(arguments, [*arguments[1:], ""], strict=True):
        if word == "--":
            break
        if word.partition("=")[0] == "--session":
            return word.partition("=")[2] if "=" in word else following
    return os.environ.get("SUREFOOT_SESSION") or "default"


def is_session_name(name: str) -> bool:
    return len(name) <= 40 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()


def server_name_of(session: str) -> str:
    return f"shell-{session}"


def input_for(arguments: list[str]) -> str:
    """Standard input, if the command asks for it. It is put back, since the command may be parsed here after all."""
    if arguments[0] not in ("act", "call", "program") or "-" not in arguments:
        return ""
    if not isinstance(sys.stdin, io.StringIO):
        raw = sys.stdin.buffer.read()
        sys.stdin = io.StringIO(raw.decode(json.detect_encoding(raw), errors="replace"))
    return sys.stdin.getvalue()
