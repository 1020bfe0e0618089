"""Stores the runs of seed.py, which arrive as JSON on standard input. It runs in MLflow's environment, not ours."""

import json
import sys

from mlflow import MlflowClient
from mlflow.entities import Metric, Param

client = MlflowClient(sys.argv[1])
experiment = client.create_experiment("Tide forecast", artifact_location="mlflow-artifacts:/tides")
for run in json.load(sys.stdin):
    tags = {"mlflow.source.name": run["source"], "mlflow.source.type": "LOCAL", "mlflow.user": "ada"}
    run_id = client.create_run(experiment, run["start"], tags, run["name"]).info.run_id
    metrics = [Metric(name, value, run["end"], 0) for name, value in run["metrics"].items()]
    client.log_batch(run_id, metrics, [Param(name, value) for name, value in run["parameters"].items()])
    client.set_terminated(run_id, end_time=run["end"])
