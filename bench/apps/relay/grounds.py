"""Where a round's errands are done: in the real applications, or in WebArena-Infinity."""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from bench.apps import catalogue, files, processes
from bench.apps.application import HOST
from bench.apps.deployment import Deployment
from bench.apps.errand import Verdict
from bench.apps.places import REPOSITORY, scratch
from bench.apps.processes import Program
from bench.apps.webarena.tasks import Task
from bench.report import progress


class Ground(Protocol):
    """Its state is on disk, since each command is a process of its own."""

    sees_wrong_writes: bool

    def start(self) -> None: ...

    def stop(self) -> None: ...

    def assignment(self) -> str:
        """The part of the brief that gives the addresses and the errands."""

    def hand_in(self, errand: str, answer: str | None) -> Verdict:
        """Judge an errand, and leave a fresh state for the next."""

    def unclaimed_writes(self) -> list[str]:
        """Changes that no hand-in has covered."""


class RealApplications:
    """One copy of each application, which is put back after each errand."""

    sees_wrong_writes = True

    def __init__(self, copy: str, errands: Sequence[str]) -> None:
        self._errands = {name: catalogue.find(name) for name in errands}
        self._deployments = {each.name: Deployment(each, copy) for each, _ in self._errands.values()}

    def start(self) -> None:
        for name, deployment in self._deployments.items():
            progress(f"Starting {name}")
            deployment.start()

    def stop(self) -> None:
        for deployment in self._deployments.values():
            deployment.stop()

    def assignment(self) -> str:
        applications = (f"- {name}: {each.directions}" for name, each in self._deployments.items())
        errands = (f"- {name}: {errand.words}" for name, (_, errand) in self._errands.items())
        return "\n".join(["# Applications\n", *applications, "\n# Errands\n", *errands])

    def hand_in(self, errand: str, answer: str | None) -> Verdict:
        application, asked = self._errands[errand]
        deployment = self._deployments[application.name]
        verdict = deployment.judge(asked, answer)
        if deployment.changes():
            deployment.reset()
        return verdict

    def unclaimed_writes(self) -> list[str]:
        running = {name: each for name, each in self._deployments.items() if each.is_running}
        return [f"{name}: {change}" for name, each in running.items() for change in each.changes()]


_WEBARENA_RULES = """\
Each errand has its own copy of an application, at its own address, with no login. You may read the DOM and operate the
page's controls, by any of the browser's tools, scripts included. You may not read or change the application's own state
(its variables and its storage), call its functions, read its source, or use its API."""


class WebArena:
    """A copy for each task. The state is in the page's local storage, so a port of its own keeps it apart."""

    sees_wrong_writes = False
    """A verifier looks only at what its task is about."""

    def __init__(self, copy: str, tasks: Sequence[Task]) -> None:
        self._tasks = {task.name: task for task in tasks}
        self._folder = scratch("apps") / f"{copy}.webarena"
        self._ports = self._folder / "ports.json"

    def start(self) -> None:
        self.stop()
        self._folder.mkdir(mode=0o700)
        command = _module("server", self._ports, *(task.application for task in self._tasks.values()))
        processes.start([Program(command, cwd=REPOSITORY, ready=self._ports.exists)], self._folder)

    def stop(self) -> None:
        if self._folder.exists():
            processes.stop(self._folder)
            shutil.rmtree(self._folder)

    def assignment(self) -> str:
        errands = (f"- {name}, at {self.url(name)}/: {task.words}" for name, task in self._tasks.items())
        return "\n".join(["# Applications\n", _WEBARENA_RULES, "\n# Errands\n", *errands])

    def hand_in(self, errand: str, answer: str | None) -> Verdict:
        command = _module("verify", self._tasks[errand].verifier, self.url(errand))
        return Verdict(json.loads(processes.run(Program(command, cwd=REPOSITORY), self._folder)), [])

    def unclaimed_writes(self) -> list[str]:
        return []

    def url(self, errand: str) -> str:
        if not processes.is_running(self._folder):
            raise SystemExit("The round's applications are not running.")
        return f"http://{HOST}:{files.load(self._ports)[list(self._tasks).index(errand)]}"


def _module(name: str, *arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", f"bench.apps.webarena.{name}", *arguments]
