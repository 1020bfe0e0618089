"""Adminer on MariaDB, both from Debian."""

import getpass
from functools import partial
from pathlib import Path

from bench.apps import processes, web
from bench.apps.adminer import mariadb
from bench.apps.adminer.seed import script
from bench.apps.application import HOST, LOGIN, Application, Instance
from bench.apps.installing import from_debian
from bench.apps.processes import Program

_PAGES = Path("/usr/share/adminer")


def _storage(instance: Instance) -> list[str]:
    place = [f"--datadir={instance.folder / 'mariadb'}", f"--tmpdir={instance.folder}"]
    return ["--no-defaults", *place, f"--user={getpass.getuser()}", "--innodb-log-file-size=8M"]


def _database(instance: Instance) -> Program:
    socket = mariadb.socket(instance)
    command = ["/usr/sbin/mariadbd", *_storage(instance), "--skip-networking", f"--socket={socket}"]
    return Program(command, ready=partial(processes.listens, socket))


def _seed(instance: Instance) -> None:
    processes.run(Program(["mariadb-install-db", *_storage(instance), "--skip-test-db"]), instance.folder)
    with processes.running([_database(instance)], instance.folder):
        mariadb.execute(instance, script())


def _programs(instance: Instance) -> list[Program]:
    settings = {
        "mysqli.default_socket": mariadb.socket(instance),
        "session.save_path": instance.folder,
        "sys_temp_dir": instance.folder,
        "auto_prepend_file": Path(__file__).with_name("offline.php"),
    }
    options = [f"-d{name}={value}" for name, value in settings.items()]
    command = ["php", *options, "-S", f"{HOST}:{instance.port}", "-t", _PAGES]
    return [_database(instance), Program(command, ready=web.answers(instance, "/adminer/"))]


APPLICATION = Application(
    name="adminer",
    install=lambda: from_debian("adminer", "php-cli", "php-mysql", "mariadb-server-core", "mariadb-client-core"),
    seed=_seed,
    programs=_programs,
    snapshot=mariadb.snapshot,
    restore=lambda instance, _: mariadb.execute(instance, script()),
    stray=lambda instance: mariadb.execute(instance, "update shop_old.customers set city = 'Stray' where id = 1"),
    entrance="/adminer/",
    login=f"{LOGIN}, server localhost",
)
