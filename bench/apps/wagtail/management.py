"""Django's commands, run in Wagtail's environment."""

from collections.abc import Callable
from pathlib import Path

from bench.apps import processes
from bench.apps.application import Instance
from bench.apps.installing import from_pypi
from bench.apps.processes import Program


def manage(instance: Instance, *arguments: str, ready: Callable[[], bool] | None = None) -> Program:
    env = {"PYTHONPATH": str(Path(__file__).parent), "DJANGO_SETTINGS_MODULE": "festival.settings"}
    env |= {"SITE_URL": instance.url, "SITE_DATABASE": str(instance.database)}
    return Program([from_pypi("wagtail"), "-m", "django", *arguments], env, ready=ready)


def script(instance: Instance, code: str, stdin: str = "") -> None:
    """Run Python with the site's models imported."""
    processes.run(manage(instance, "shell", "--command", code), instance.folder, stdin)
