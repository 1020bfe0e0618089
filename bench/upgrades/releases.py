"""An old and a new release of each application, each in an environment of its own, serving the same small site."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

from bench.apps import processes, sqlite, web
from bench.apps.application import HOST, PASSWORD, USER, Application, Instance
from bench.apps.installing import from_conda_forge, make_environment
from bench.apps.places import cache
from bench.apps.processes import Program
from bench.upgrades.job import Job

_HERE = Path(__file__).parent
_PYTHON = "3.12"
"""The newest Django needs it, and the oldest still runs on it."""


@dataclass(frozen=True)
class Django:
    """A package in `sites/` with settings, models and a seed. Its commands are arguments for `python -m`."""

    package: str
    stray = "update auth_user set last_name = 'Stray'"

    def seeding(self, instance: Instance) -> list[list[str]]:
        (instance.folder / "site_migrations").mkdir()
        (instance.folder / "site_migrations" / "__init__.py").touch()
        fill = f"from {self.package}.seed import fill; fill({USER!r}, {PASSWORD!r})"
        commands = ["makemigrations", self.package], ["migrate"], ["shell", "--command", fill]
        return [self._manage(*command) for command in commands]

    def serving(self, instance: Instance) -> list[str]:
        return self._manage("runserver", "--noreload", "--insecure", f"{HOST}:{instance.port}")

    def _manage(self, *arguments: str) -> list[str]:
        return ["django", *arguments, f"--settings={self.package}.settings"]


@dataclass(frozen=True)
class Module:
    """A package in `sites/` that seeds and serves itself."""

    package: str
    stray: str

    def seeding(self, instance: Instance) -> list[list[str]]:
        return [[self.package, "seed"]]

    def serving(self, instance: Instance) -> list[str]:
        return [self.package, "serve", HOST, str(instance.port)]


@dataclass(frozen=True, kw_only=True)
class Upgrade:
    name: str
    package: str
    site: Django | Module
    sign_in: str | None
    """The path of the form, if there is a login."""
    queries: Mapping[str, str]
    """These and the next two are as for `sqlite.snapshot`, and hold for both releases."""
    skipped: str
    volatile: str = ""
    jobs: Sequence[Job]


@dataclass(frozen=True)
class Release:
    upgrade: Upgrade
    age: Literal["old", "new"]

    @property
    def version(self) -> str:
        pins = dict(line.split()[0].split("==") for line in self._pins.read_text(encoding="utf-8").splitlines())
        return pins[self.upgrade.package]

    @property
    def application(self) -> Application:
        upgrade = self.upgrade
        return Application(
            name=f"{self._pins.stem}-{self._digest()}",
            install=self._python,
            seed=self._seed,
            programs=self._programs,
            snapshot=partial(
                sqlite.snapshot, queries=upgrade.queries, skipped=upgrade.skipped, volatile=upgrade.volatile
            ),
            restore=sqlite.restore,
            stray=lambda instance: sqlite.execute(instance, upgrade.site.stray),
            entrance=self._entrance,
        )

    @property
    def _pins(self) -> Path:
        return _HERE / "pins" / f"{self.upgrade.name}-{self.age}.txt"

    @property
    def _entrance(self) -> str:
        return self.upgrade.sign_in or "/admin/"

    def _digest(self) -> str:
        """Seeded data is kept under the application's name, so that changes with all that makes the data."""
        sites = _HERE / "sites"
        sources = [self._pins, *sorted([*sites.glob("*.py"), *(sites / self.upgrade.site.package).glob("*.py")])]
        return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:8]

    def _python(self) -> Path:
        folder = cache() / f"venv-{self._pins.stem}"
        python = folder / "bin" / "python"
        venv = [from_conda_forge("python", _PYTHON) / "python", "-m", "venv", folder]
        pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
        make_environment(folder, self._pins.read_text(encoding="utf-8"), venv, [*pip, "--requirement", self._pins])
        return python

    def _program(self, instance: Instance, command: Sequence[str], ready: Callable[[], bool] | None = None) -> Program:
        env = {"PYTHONPATH": str(_HERE / "sites"), "SITE_URL": instance.url, "SITE_DATABASE": str(instance.database)}
        return Program([self._python(), "-m", *command], env, ready=ready)

    def _seed(self, instance: Instance) -> None:
        for command in self.upgrade.site.seeding(instance):
            processes.run(self._program(instance, command), instance.folder)

    def _programs(self, instance: Instance) -> list[Program]:
        return [self._program(instance, self.upgrade.site.serving(instance), web.answers(instance, self._entrance))]
