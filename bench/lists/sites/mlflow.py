"""MLflow's runs: a grid with pinned columns, that is virtual both ways and has "Load more"."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.mlflow import APPLICATION
from bench.apps.mlflow.seed import METRICS, PARAMETERS
from bench.lists.case import Case, Site

_STEPS = """
open("/#/experiments/1/runs"); wait("100 matching runs", ms=60000)
click("Columns"); check("Metrics (4)"); check("Parameters (4)"); press("Escape")
"""


def _runs(instance: Instance) -> list[Record]:
    values = ", ".join(
        f"(select value from {table} where run_uuid = runs.run_uuid and key = '{key}') as {key}"
        for table, keys in (("latest_metrics", METRICS), ("params", PARAMETERS))
        for key in keys
    )
    return sqlite.rows(
        instance,
        f"""select name as "Run Name", printf('%.1fs', (end_time - start_time) / 1000.0) as Duration,
            (select value from tags where run_uuid = runs.run_uuid and key = 'mlflow.source.name') as Source,
            '-' as Dataset, '-' as Models, {values}
        from runs""",
    )


SITE = Site(
    APPLICATION, [Case(name="mlflow-runs", steps=_STEPS, records=_runs, left_out=["Created (a relative time)"])]
)
