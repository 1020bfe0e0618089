"""NiceGUI, from PyPI, running a greenhouse."""

from bench.apps import dashboards
from bench.apps.nicegui.seed import RECORDS, SCHEMA

APPLICATION = dashboards.application(
    "nicegui", schema=SCHEMA, records=RECORDS, stray="update plants set pots = 0 where id = 1"
)
