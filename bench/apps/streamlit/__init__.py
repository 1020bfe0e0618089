"""Streamlit, from PyPI, running an office's front desk."""

from bench.apps import dashboards
from bench.apps.application import HOST, Instance
from bench.apps.streamlit.seed import RECORDS, SCHEMA


def _runner(instance: Instance) -> list[str]:
    server = ["--server.headless=true", f"--server.address={HOST}", f"--server.port={instance.port}"]
    quiet = [f"--browser.serverAddress={HOST}", "--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
    return ["-m", "streamlit", "run", *server, *quiet, "--client.toolbarMode=viewer"]


APPLICATION = dashboards.application(
    "streamlit", schema=SCHEMA, records=RECORDS, stray="update expenses set amount = 1 where id = 1", runner=_runner
)
