"""pgAdmin 4 from PyPI, on PostgreSQL from Debian. It has no errands, and serves `bench lists`."""

import json
from pathlib import Path

from bench.apps import processes, web
from bench.apps.application import HOST, PASSWORD, USER, Application, Instance
from bench.apps.installing import from_debian, from_pypi
from bench.apps.pgadmin import postgres
from bench.apps.processes import Program

EMAIL = f"{USER}@example.com"
_SERVER = {"Name": "Harbour", "Group": "Servers", "Service": "harbour", "Port": 5432, "MaintenanceDB": "postgres"}
_FORGETFUL = ("browser:display:browser_tree_state_save_interval=-1", "misc:user_interface:save_app_state=false")
"""So that every visit starts with a closed tree and no tabs."""


def _install() -> Path:
    """Returns the folder of pgAdmin's commands."""
    from_debian(postgres.PACKAGE)
    return from_pypi("pgadmin4", Path(__file__).with_name("constraints.txt")).parent


def _pgadmin(instance: Instance, command: str, *arguments: str | Path) -> Program:
    settings = {
        "DATA_DIR": str(instance.folder / "pgadmin"),
        "SQLITE_PATH": str(instance.database),
        "DEFAULT_SERVER": HOST,
        "DEFAULT_SERVER_PORT": instance.port,
        "UPGRADE_CHECK_ENABLED": False,
        "CHECK_EMAIL_DELIVERABILITY": False,
        "SHOW_GRAVATAR_IMAGE": False,
        "LLM_ENABLED": False,
    }
    text = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
    (instance.folder / "config_local.py").write_text(text, encoding="utf-8")
    env = {"PYTHONPATH": str(instance.folder), "PGADMIN_SETUP_EMAIL": EMAIL, "PGADMIN_SETUP_PASSWORD": PASSWORD}
    return Program([_install() / command, *arguments], env, ready=web.answers(instance, "/login"))


def _seed(instance: Instance) -> None:
    servers = instance.folder / "servers.json"
    servers.write_text(json.dumps({"Servers": {"1": _SERVER | {"Username": USER}}}), encoding="utf-8")
    preferences = ["set-prefs", EMAIL, *_FORGETFUL]  # Its first run only makes the preferences known.
    for arguments in (["setup-db"], ["load-servers", str(servers), "--user", EMAIL], preferences, preferences):
        said = processes.run(_pgadmin(instance, "pgadmin4-cli", *arguments), instance.folder)
    if "not found" in said or "Could not set" in said:
        raise SystemExit(f"pgAdmin did not take its preferences:\n{said}")
    (instance.folder / "config_local.py").unlink()
    postgres.seed(instance)


def _programs(instance: Instance) -> list[Program]:
    (instance.folder / ".pg_service.conf").write_text(f"[harbour]\nhost={instance.folder}\n", encoding="utf-8")
    return [postgres.server(instance), _pgadmin(instance, "pgadmin4")]


APPLICATION = Application(
    name="pgadmin",
    install=_install,
    seed=_seed,
    programs=_programs,
    snapshot=lambda instance: {"shipments": {row["id"]: row for row in postgres.shipments(instance)}},
    restore=None,
    stray=lambda instance: postgres.execute(instance, "update shipments set vessel = 'Stray' where id = 1"),
    login=f"user {EMAIL}, password {PASSWORD}",
)
