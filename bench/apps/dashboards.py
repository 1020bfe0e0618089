"""What our Streamlit, Gradio and NiceGUI programs share: each is a `program.py` that keeps its records in a ledger."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from bench.apps import sqlite, web
from bench.apps.application import HOST, NO_LOGIN, Application, Instance
from bench.apps.changes import Record
from bench.apps.installing import from_pypi
from bench.apps.places import REPOSITORY
from bench.apps.processes import Program

_QUESTIONS = "create table questions (id integer primary key, text);"
"""What a program's assistant was asked. Asking changes nothing, so it is no write."""


def application(
    name: str,
    *,
    schema: str,
    records: Mapping[str, Sequence[Record]],
    stray: str,
    runner: Callable[[Instance], Sequence[str]] = lambda _: (),
    env: Mapping[str, str] | None = None,
) -> Application:
    """`name` is also the package on PyPI. `runner` gives Python's arguments before the program, and `stray` is SQL."""

    def seed(instance: Instance) -> None:
        sqlite.execute(instance, schema + _QUESTIONS)
        for table, rows in records.items():
            sqlite.insert(instance, table, rows)

    def programs(instance: Instance) -> list[Program]:
        command = [from_pypi(name), *runner(instance), Path(__file__).parent / name / "program.py"]
        own = {
            "PYTHONPATH": str(REPOSITORY),
            "LEDGER": str(instance.database),
            "HOST": HOST,
            "PORT": str(instance.port),
        }
        return [Program(command, {**own, **(env or {})}, ready=web.answers(instance, "/"))]

    return Application(
        name=name,
        install=lambda: from_pypi(name),
        seed=seed,
        programs=programs,
        snapshot=lambda instance: sqlite.snapshot(instance, {}, skipped="questions", volatile="id"),
        restore=sqlite.restore,
        stray=lambda instance: sqlite.execute(instance, stray),
        login=NO_LOGIN,
    )
