"""Opening a round, speaking to its keeper, handing in errands, and closing it."""

import json
import os
import shlex
import shutil
import socket
import sys
import tempfile
from functools import partial
from importlib.resources import files as package_folder
from pathlib import Path

from bench.apps import files, processes
from bench.apps.places import REPOSITORY, cache
from bench.apps.processes import Program
from bench.apps.relay import log
from bench.apps.relay.round import Round
from bench.packages import package
from bench.report import progress


def open_round(round: Round) -> None:
    """If any part fails to start, nothing is left of the round."""
    if round.folder.exists() or round.workplace.exists():
        raise SystemExit(f"There is a round {round.name} already. Choose another name.")
    package("gpt-tokenizer")  # This installs the peers too, which is slow the first time.
    round.save()
    try:
        round.workplace.mkdir(mode=0o700)
        _copy_surefoot(round)
        round.ground.start()
        _write_launcher(round)
        command = [sys.executable, "-m", "bench.apps.relay.keeper", round.name]
        keeper = Program(command, {**os.environ, **_env(round)}, REPOSITORY, partial(processes.listens, round.socket))
        processes.start([keeper], round.workplace)
    except BaseException:
        _stop(round)
        shutil.rmtree(round.folder)
        raise


def close_round(round: Round) -> None:
    try:
        files.save(round.folder / "unclaimed.json", unclaimed_writes(round))
    finally:
        _stop(round)


def send(round: Round, tool: str | None, arguments: str) -> log.Call:
    with socket.socket(socket.AF_UNIX) as connection:
        if connection.connect_ex(str(round.socket)):
            raise SystemExit(f"The round {round.name} is not open.")
        connection.sendall(json.dumps({"tool": tool, "arguments": arguments}).encode() + b"\n")
        with connection.makefile("rb") as stream:
            reply = stream.read()
    if not reply:
        raise SystemExit(f"The relay failed. The reason is in {round.workplace / 'programs.log'}.")
    return log.Call(**json.loads(reply))


def hand_in(round: Round, name: str, answer: str | None) -> None:
    """Judge an errand, and put its application back for the next."""
    if name not in round.errands:
        raise SystemExit(f"This round has no errand {name}. It has: {', '.join(round.errands)}.")
    if name in log.handed_in(round.folder):
        raise SystemExit(f"{name} has been handed in already.")
    verdict = round.ground.hand_in(name, answer)
    faults = {"missing": list(verdict.missing), "wrong_writes": list(verdict.wrong_writes)}
    log.append(round.folder, log.HandIn(errand=name, answer=answer, **faults))


def unclaimed_writes(round: Round) -> list[str]:
    """Changes that no hand-in has covered."""
    if (kept := round.folder / "unclaimed.json").exists():
        return list(files.load(kept))
    return round.ground.unclaimed_writes()


def _stop(round: Round) -> None:
    if round.workplace.exists():
        processes.stop(round.workplace)
        shutil.rmtree(round.workplace)
    round.ground.stop()


def _copy_surefoot(round: Round) -> None:
    """It loads modules and page scripts as it needs them, so an edit during the round would otherwise reach it."""
    if round.product == "surefoot":
        origin = str(package_folder("surefoot"))
        progress(f"Surefoot is taken from {origin}")
        shutil.copytree(origin, round.source / "surefoot")


def _env(round: Round) -> dict[str, str]:
    """What another process needs to find the same code and folders as this one, wherever it runs."""
    paths = [str(Path(each).absolute()) for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    places = {"SUREFOOT_BENCH_CACHE": str(cache()), "TMPDIR": tempfile.gettempdir()}
    return places | {"PYTHONPATH": os.pathsep.join([str(round.source), *paths])}


def _write_launcher(round: Round) -> None:
    python = shlex.join(["env", *(f"{name}={value}" for name, value in _env(round).items()), sys.executable])
    script = f'cd {shlex.quote(str(REPOSITORY))} && exec {python} -m bench relay "$verb" {round.name} "$@"'
    round.launcher.write_text(f"#!/bin/sh\nverb=$1\nshift\n{script}\n", encoding="utf-8")
    round.launcher.chmod(0o755)
