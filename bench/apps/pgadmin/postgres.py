"""The PostgreSQL server behind pgAdmin. It listens only on a Unix socket, in the copy's private folder."""

import csv
import io
from pathlib import Path

from bench.apps import processes
from bench.apps.application import USER, Instance
from bench.apps.changes import Record
from bench.apps.processes import Program

PACKAGE = "postgresql-15"
_PROGRAMS = Path("/usr/lib/postgresql/15/bin")


def server(instance: Instance) -> Program:
    data = instance.folder / "postgres"

    def ready() -> bool:
        """The socket is there before the server takes queries. The last line of this file says when it does."""
        state = data / "postmaster.pid"
        return state.exists() and state.read_text(encoding="utf-8").split()[-1:] == ["ready"]

    command = [_PROGRAMS / "postgres", "-D", data, "-k", instance.folder, "--listen_addresses=", "--fsync=off"]
    return Program(command, ready=ready, unprivileged=True)


def seed(instance: Instance) -> None:
    command = [_PROGRAMS / "initdb", "--no-sync", "--auth=trust", f"--username={USER}", instance.folder / "postgres"]
    processes.run(Program(command, unprivileged=True), instance.folder)
    with processes.running([server(instance)], instance.folder):
        execute(instance, Path(__file__).with_name("seed.sql").read_text(encoding="utf-8"))


def execute(instance: Instance, script: str) -> str:
    """Returns the results as CSV."""
    where = [f"--host={instance.folder}", f"--username={USER}", "--dbname=postgres"]
    command = [_PROGRAMS / "psql", "--no-psqlrc", "--quiet", "--csv", "--set=ON_ERROR_STOP=1", *where]
    return processes.run(Program(command), instance.folder, script)


def shipments(instance: Instance) -> list[Record]:
    """Every value is PostgreSQL's text for it."""
    return list(csv.DictReader(io.StringIO(execute(instance, "select * from shipments"))))
