"""Gitea, from conda-forge."""

import shutil
from pathlib import Path

from bench.apps import processes, sqlite, web
from bench.apps.application import HOST, PASSWORD, USER, Application, Instance
from bench.apps.gitea.seed import REPOSITORY, fill
from bench.apps.gitea.snapshot import snapshot
from bench.apps.installing import from_conda_forge, from_debian
from bench.apps.processes import Program

_SETTINGS = """\
WORK_PATH = {folder}
[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = {url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {database}
SQLITE_TIMEOUT = 30000
[repository]
ROOT = {folder}/repositories
DISABLE_MIGRATIONS = true
[security]
INSTALL_LOCK = true
[service]
DISABLE_REGISTRATION = true
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[mirror]
ENABLED = false
[actions]
ENABLED = false
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
"""


def _install() -> Path:
    if not shutil.which("git"):
        from_debian("git")
    return from_conda_forge("gitea", "1.25.5") / "gitea"


def _configure(instance: Instance) -> None:
    """The program is copied beside its data, because `nobody` may not be let into the cache."""
    shutil.copy(_install(), instance.folder)
    places = {"folder": instance.folder, "database": instance.database, "url": instance.url}
    (instance.folder / "app.ini").write_text(_SETTINGS.format(host=HOST, port=instance.port, **places), "utf-8")


def _gitea(instance: Instance, *arguments: str) -> Program:
    command = [instance.folder / "gitea", "--config", instance.folder / "app.ini", *arguments]
    return Program(command, ready=web.answers(instance, "/user/login"), unprivileged=True)


def _programs(instance: Instance) -> list[Program]:
    _configure(instance)
    return [_gitea(instance, "web")]


def _seed(instance: Instance) -> None:
    _configure(instance)
    account = ["--username", USER, "--password", PASSWORD, "--email", f"{USER}@example.com"]
    for arguments in (["migrate"], ["admin", "user", "create", "--admin", "--must-change-password=false", *account]):
        processes.run(_gitea(instance, *arguments), instance.folder)
    with processes.running([_gitea(instance, "web")], instance.folder):
        fill(instance)
    sqlite.execute(instance, "update issue set created_unix = 1736150400 + id * 86400, updated_unix = 1746150400 + id")
    (instance.folder / "gitea").unlink()


APPLICATION = Application(
    name="gitea",
    install=_install,
    seed=_seed,
    programs=_programs,
    snapshot=snapshot,
    restore=None,
    stray=lambda instance: web.call(instance, "PATCH", f"{REPOSITORY}/issues/1", {"title": "Stray"}),
)
