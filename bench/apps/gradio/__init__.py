"""Gradio, from PyPI, running a courier's office."""

from bench.apps import dashboards
from bench.apps.gradio.seed import RECORDS, SCHEMA

APPLICATION = dashboards.application(
    "gradio",
    schema=SCHEMA,
    records=RECORDS,
    stray="update parcels set kilos = 99 where id = 1",
    env={"GRADIO_ANALYTICS_ENABLED": "False", "HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"},
)
