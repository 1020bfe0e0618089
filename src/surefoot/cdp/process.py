"""Start and end a whole tree of processes, such as a browser's, on each system."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from surefoot.cdp.pipe import Pipes

Process = subprocess.Popen[bytes]

DETACHED: dict[str, Any]
"""What `Popen` needs for a process that may outlive this one."""

if sys.platform == "win32":
    from surefoot.cdp.windows_jobs import tied_to_us

    DETACHED = {
        "creationflags": subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP,
        # A virtual environment's python.exe is a launcher that stays where it started, and so locks that folder.
        "cwd": sys.prefix,
    }

    def spawn(command: list[str], pipes: Pipes, log: BinaryIO, env: dict[str, str]) -> Process:
        handles = [pipes.browser_reads, pipes.browser_writes]
        return subprocess.Popen(
            [*command, "--remote-debugging-io-pipes={},{}".format(*handles)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            env=env,
            startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
            creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
        )

    def kill_tree(process: Process | asyncio.subprocess.Process) -> None:
        if (process.poll() if isinstance(process, subprocess.Popen) else process.returncode) is None:
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)

    @contextmanager
    def watched(process: Process, scratch: Path, pipes: Pipes, *, outright: bool) -> Iterator[None]:
        """If we are killed, the browser goes too, and the next start sweeps up its folder.

        `outright`, the system kills it, and it holds our ends of the pipes itself. Otherwise it quits as they close.
        """
        if outright:
            with tied_to_us(process.pid, _our_ends(pipes)):
                yield
        else:
            yield

else:
    DETACHED = {"start_new_session": True}

    # The browser wants its pipes as descriptors 3 and 4. Only a shell can put them there without an unsafe fork.
    _EXEC = 'exec "$@" 3<&0 4>&1 </dev/null >&2'

    # Standard input ends only when we die. The browser then gets $3 tenths of a second to save its profile.
    _WATCH = """
        read -r _
        n=0
        while [ $n -lt "$3" ] && kill -0 "$1"; do sleep 0.1; n=$((n + 1)); done
        kill -s KILL -- "-$1"
        rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }
    """

    def spawn(command: list[str], pipes: Pipes, log: BinaryIO, env: dict[str, str]) -> Process:
        return subprocess.Popen(
            ["/bin/sh", "-c", _EXEC, "surefoot", *command],
            stdin=pipes.browser_reads,
            stdout=pipes.browser_writes,
            stderr=log,
            env=env,
            start_new_session=True,
        )

    def kill_tree(process: Process | asyncio.subprocess.Process) -> None:
        with suppress(ProcessLookupError, PermissionError):  # All gone. macOS says that with the second error.
            os.killpg(process.pid, signal.SIGKILL)

    @contextmanager
    def watched(process: Process, scratch: Path, pipes: Pipes, *, outright: bool) -> Iterator[None]:
        """Leave a shell behind that cleans up if we cannot, as after SIGKILL.

        `outright`, it holds our ends of the pipes, so that the browser is dead before it could see them close.
        """
        with subprocess.Popen(
            ["/bin/sh", "-c", _WATCH, "surefoot-watchdog", str(process.pid), str(scratch), "0" if outright else "30"],
            pass_fds=_our_ends(pipes) if outright else (),
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={"PATH": os.environ.get("PATH", "") + os.pathsep + os.defpath},
            start_new_session=True,
        ) as watchdog:
            try:
                yield
            finally:
                watchdog.kill()


def _our_ends(pipes: Pipes) -> tuple[int, int]:
    return pipes.incoming.fileno(), pipes.outgoing.fileno()
