"""Wagtail, from PyPI, with the small site in `festival/`."""

import json

from bench.apps import processes, sqlite, web
from bench.apps.application import HOST, Application, Instance
from bench.apps.installing import from_pypi
from bench.apps.processes import Program
from bench.apps.wagtail.management import manage, script
from bench.apps.wagtail.seed import RECORDS
from bench.apps.wagtail.snapshot import snapshot


def _seed(instance: Instance) -> None:
    (instance.folder / "festival_migrations").mkdir()
    (instance.folder / "festival_migrations" / "__init__.py").touch()
    for command in (["makemigrations", "festival"], ["migrate"]):
        processes.run(manage(instance, *command), instance.folder)
    script(instance, "from festival.store import main; main()", json.dumps(RECORDS))


def _programs(instance: Instance) -> list[Program]:
    address = f"{HOST}:{instance.port}"
    return [
        manage(instance, "runserver", "--noreload", "--insecure", address, ready=web.answers(instance, "/admin/login/"))
    ]


APPLICATION = Application(
    name="wagtail",
    install=lambda: from_pypi("wagtail"),
    seed=_seed,
    programs=_programs,
    snapshot=snapshot,
    restore=sqlite.restore,
    stray=lambda instance: sqlite.execute(instance, "update venue set seats = 1 where id = 1"),
    entrance="/admin/",
)
