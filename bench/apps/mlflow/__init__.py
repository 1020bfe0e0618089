"""MLflow, from PyPI. It has no errands, and serves `bench lists`."""

import json
from pathlib import Path

from bench.apps import processes, sqlite, web
from bench.apps.application import HOST, NO_LOGIN, Application, Instance
from bench.apps.installing import from_pypi
from bench.apps.mlflow.seed import RUNS
from bench.apps.processes import Program

_QUIET = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "DO_NOT_TRACK": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def _install() -> Path:
    return from_pypi("mlflow", Path(__file__).with_name("constraints.txt"))


def _store(instance: Instance) -> str:
    return f"sqlite:///{instance.database}"


def _seed(instance: Instance) -> None:
    command = [_install(), Path(__file__).with_name("store.py"), _store(instance)]
    processes.run(Program(command, _QUIET), instance.folder, json.dumps(RUNS))


def _programs(instance: Instance) -> list[Program]:
    address = ["--host", HOST, "--port", str(instance.port)]
    command = [_install(), "-m", "mlflow", "server", *address, "--workers=1", "--backend-store-uri", _store(instance)]
    return [Program(command, _QUIET, ready=web.answers(instance, "/health"))]


APPLICATION = Application(
    name="mlflow",
    install=_install,
    seed=_seed,
    programs=_programs,
    snapshot=lambda instance: sqlite.snapshot(instance, {}),
    restore=sqlite.restore,
    stray=lambda instance: sqlite.execute(instance, "update experiments set name = 'Stray' where experiment_id = 1"),
    login=NO_LOGIN,
)
