"""The life of one copy of an application: seeded, started, reset, judged and stopped."""

import hashlib
import shutil
import socket
import tempfile
from pathlib import Path

from filelock import FileLock

from bench.apps import files, processes
from bench.apps.application import HOST, Application, Instance
from bench.apps.changes import Change, between
from bench.apps.errand import Errand, Verdict, judge
from bench.apps.installing import CONSTRAINTS
from bench.apps.places import cache, plain_name, scratch
from bench.report import progress


class Deployment:
    """Its state is on disk, since each command is a process of its own."""

    def __init__(self, application: Application, copy: str) -> None:
        self.application = application
        self._copy = plain_name(copy)
        self._folder = scratch("apps") / f"{copy}.{application.name}"
        self._state = self._folder / "deployment.json"

    @property
    def is_running(self) -> bool:
        return self._state.exists() and processes.is_running(self._folder)

    @property
    def instance(self) -> Instance:
        if not self.is_running:
            name = self.application.name
            raise SystemExit(f"{name} is not running. Run: python -m bench apps start {name} --copy {self._copy}")
        return Instance(self._folder, files.load(self._state)["port"])

    @property
    def directions(self) -> str:
        """The address and the login."""
        return f"{self.instance.url}{self.application.entrance} ({self.application.login})"

    def start(self) -> None:
        if not self.is_running:
            self._launch(_free_port())

    def reset(self) -> None:
        instance = self.instance
        if self.application.restore:
            self.application.restore(instance, Path(files.load(self._state)["seeded"]))
        else:
            self._launch(instance.port)

    def stop(self) -> None:
        if self._folder.exists():
            processes.stop(self._folder)
            shutil.rmtree(self._folder)

    def judge(self, errand: Errand, answer: str | None) -> Verdict:
        return judge(errand, self.changes(), answer)

    def changes(self) -> list[Change]:
        """All that differs from the seeded data."""
        return list(between(files.load(self._state)["before"], self.application.snapshot(self.instance)))

    def _launch(self, port: int) -> None:
        source, instance = seeded(self.application), Instance(self._folder, port)
        self.stop()
        shutil.copytree(source, self._folder, symlinks=True)
        self._folder.chmod(0o700)
        processes.start(self.application.programs(instance), self._folder)
        state = {"port": port, "seeded": str(source), "before": self.application.snapshot(instance)}
        files.save(self._state, state)


def seeded(application: Application) -> Path:
    """Install the application, and return a folder of its seeded data. That is made again when its sources change."""
    application.install()
    folder = cache() / f"seed-{application.name}-{_fingerprint(application)}"
    with FileLock(cache() / f"seed-{application.name}.lock"):
        if not folder.exists():
            progress(f"Seeding {application.name}")
            with tempfile.TemporaryDirectory(dir=scratch("apps")) as draft:
                application.seed(Instance(Path(draft), _free_port()))
                partial = folder.with_suffix(".partial")
                shutil.copytree(draft, partial, symlinks=True, dirs_exist_ok=True)
                partial.rename(folder)
    return folder


def _fingerprint(application: Application) -> str:
    here = Path(__file__).parent
    own = (path for path in (here / application.name).rglob("*.*") if path.suffix != ".pyc" and path.stem != "errands")
    sources = [CONSTRAINTS, here / "application.py", here / "people.py", here / "dashboards.py", *sorted(own)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])
