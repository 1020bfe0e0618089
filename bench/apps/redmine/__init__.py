"""Redmine, from Debian."""

import json
from pathlib import Path

from bench.apps import processes, sqlite, web
from bench.apps.application import HOST, Application, Instance
from bench.apps.installing import from_debian
from bench.apps.processes import Program
from bench.apps.redmine.seed import RECORDS
from bench.apps.redmine.snapshot import snapshot

_PROGRAM = Path("/usr/share/redmine")
_GEMS = Path("/usr/share/rubygems-integration/all/gems")


def _install() -> None:
    answers = "redmine redmine/instances/default/dbconfig-install boolean false\n"
    from_debian("redmine", "redmine-sqlite", "ruby-webrick", answers=answers)


def _rails(instance: Instance, *arguments: str | Path) -> Program:
    """Debian keeps an instance's settings, log and files under `instances/NAME`. This name leads to our folder."""
    for name in ("config", "log", "tmp", "files", "public"):
        (instance.folder / name).mkdir(exist_ok=True)
    database = {"production": {"adapter": "sqlite3", "database": str(instance.database), "timeout": 30000}}
    (instance.folder / "config" / "database.yml").write_text(json.dumps(database), encoding="utf-8")
    (instance.folder / "config" / "secret_key.txt").write_text("only for loopback " * 4, encoding="utf-8")
    env = {
        "REDMINE_INSTANCE": f"../../../..{instance.folder}",
        "REDMINE_LANG": "en",
        "RAILS_ENV": "production",
        "RAILS_SERVE_STATIC_FILES": "1",
        "SCHEMA": str(instance.folder / "tmp" / "schema.rb"),
        "RUBYLIB": str(max(_GEMS.glob("webrick-*")) / "lib"),  # The Gemfile names no server.
    }
    return Program(["ruby", "bin/rails", *arguments], env, _PROGRAM, web.answers(instance, "/login"))


def _seed(instance: Instance) -> None:
    for task in ("db:migrate", "redmine:load_default_data"):  # In one process, the second would not see the new tables.
        processes.run(_rails(instance, task), instance.folder)
    processes.run(_rails(instance, "runner", Path(__file__).with_name("seed.rb")), instance.folder, json.dumps(RECORDS))


def _programs(instance: Instance) -> list[Program]:
    address = ["--binding", HOST, "--port", str(instance.port)]
    return [_rails(instance, "server", "--using", "webrick", *address, "--pid", instance.folder / "server.pid")]


APPLICATION = Application(
    name="redmine",
    install=_install,
    seed=_seed,
    programs=_programs,
    snapshot=snapshot,
    restore=sqlite.restore,
    stray=lambda instance: sqlite.execute(instance, "update projects set description = 'Stray' where id = 2"),
)
