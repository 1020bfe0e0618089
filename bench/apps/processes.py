"""Programs that outlive the command which starts them. Only a process that was started here is ever signalled."""

import os
import pwd
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from bench.apps import files
from tests.support.waiting import has_ended

START_SECONDS = 240
STOP_SECONDS = 30
_POLL_SECONDS = 0.05
_RECORD = "processes.json"


@dataclass(frozen=True)
class Program:
    command: Sequence[str | Path]
    env: Mapping[str, str] = field(default_factory=dict)
    """Besides this it gets only the PATH, a locale, a time zone and a home: no proxy and nobody's keys."""
    cwd: Path | None = None
    ready: Callable[[], bool] | None = None
    unprivileged: bool = False
    """Under root it runs as `nobody`, who is given its folder."""


def run(program: Program, folder: Path, stdin: str = "") -> str:
    """Run a program to its end, and return what it printed."""
    options = _options(program, folder)
    result = subprocess.run(**options, input=stdin, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise SystemExit(f"{' '.join(options['args'])} failed:\n{result.stdout[-3000:]}{result.stderr[-3000:]}")
    return result.stdout


def start(programs: Sequence[Program], folder: Path) -> None:
    """Start each program once the one before it is ready. If one fails, none is left running."""
    log, started = folder / "programs.log", []
    try:
        for program in programs:
            with log.open("ab") as output:
                streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
                child = subprocess.Popen(**_options(program, folder), **streams, start_new_session=True)
            started.append((child.pid, _birth(psutil.Process(child.pid))))
            files.save(folder / _RECORD, started)
            _await_ready(program, child, log)
    except BaseException:
        stop(folder)
        raise


def stop(folder: Path) -> None:
    """End what was started in `folder`, last first. Each may end its own children before they are told to."""
    for leader in reversed(_alive(folder)):
        family = leader.children(recursive=True)
        _end([leader])
        _end(family)
    (folder / _RECORD).unlink(missing_ok=True)


@contextmanager
def running(programs: Sequence[Program], folder: Path) -> Iterator[None]:
    start(programs, folder)
    try:
        yield
    finally:
        stop(folder)


def is_running(folder: Path) -> bool:
    return 0 < len(_alive(folder)) == len(_recorded(folder))


def listens(path: Path) -> bool:
    """Whether a program accepts connections on a Unix socket."""
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def _options(program: Program, folder: Path) -> dict[str, Any]:
    basics = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8", "TZ": "UTC", "HOME": str(folder)}
    options = {"args": list(map(str, program.command)), "cwd": program.cwd or folder, "env": {**basics, **program.env}}
    if not program.unprivileged or os.geteuid() != 0:
        return options
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.rglob("*")):
        os.chown(path, nobody.pw_uid, nobody.pw_gid, follow_symlinks=False)
    return options | {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _await_ready(program: Program, child: subprocess.Popen[bytes], log: Path) -> None:
    def over() -> bool:
        return child.poll() is not None or program.ready is None or program.ready()

    if not _happens(over, START_SECONDS) or child.poll() is not None:
        fault = f"was not ready in {START_SECONDS} s" if child.poll() is None else "ended"
        raise SystemExit(f"{program.command[0]} {fault}:\n{log.read_text(encoding='utf-8', errors='replace')[-3000:]}")


def _happens(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


def _end(processes: Sequence[psutil.Process]) -> None:
    for send in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):  # It has ended already, which is the aim.
                send(process)
        if _happens(lambda: all(map(has_ended, processes)), STOP_SECONDS):
            return
    raise SystemExit(f"These processes do not end: {', '.join(str(process.pid) for process in processes)}.")


def _birth(process: psutil.Process) -> float:
    """Tells a process from a later one with the same id. Counted from boot, it stays put when the clock is set."""
    return round(process.create_time() - psutil.boot_time(), 2)


def _recorded(folder: Path) -> list[tuple[int, float]]:
    record = folder / _RECORD
    return files.load(record) if record.exists() else []


def _alive(folder: Path) -> list[psutil.Process]:
    alive = []
    for pid, birth in _recorded(folder):
        with suppress(psutil.NoSuchProcess):  # Then it is not alive.
            process = psutil.Process(pid)
            if _birth(process) == birth and not has_ended(process):
                alive.append(process)
    return alive
