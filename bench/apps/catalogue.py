"""Every application and every errand. An application is a package with `APPLICATION`, and `errands.ERRANDS`."""

from collections.abc import Sequence
from importlib import import_module

from bench.apps.application import Application
from bench.apps.errand import Errand

NAMES = ("gitea", "redmine", "mediawiki", "wagtail", "adminer", "streamlit", "gradio", "nicegui")


def applications(names: Sequence[str]) -> list[Application]:
    """Those that are named, or else all."""
    if unknown := [name for name in names if name not in NAMES]:
        raise SystemExit(f"There is no application {', '.join(unknown)}. Choose from: {', '.join(NAMES)}.")
    return [import_module(f"bench.apps.{name}").APPLICATION for name in names or NAMES]


def errands(application: Application) -> Sequence[Errand]:
    listed: Sequence[Errand] = import_module(f"bench.apps.{application.name}.errands").ERRANDS
    return listed


def choose(names: Sequence[str], series: int | None) -> list[tuple[Application, Errand]]:
    """The errands that are named and those of the applications that are named, or else all, in one series or any."""
    chosen: dict[str, tuple[Application, Errand]] = {}
    for name in names or NAMES:
        if name in NAMES:
            (application,) = applications([name])
            chosen |= {each.name: (application, each) for each in errands(application) if series in (None, each.series)}
        else:
            chosen[name] = find(name)
    if not chosen:
        raise SystemExit(f"There is no errand in series {series}.")
    return list(chosen.values())


def find(name: str) -> tuple[Application, Errand]:
    for application in applications([each for each in NAMES if name.startswith(f"{each}-")]):
        for errand in errands(application):
            if errand.name == name:
                return application, errand
    raise SystemExit(f"There is no errand {name}. `python -m bench apps errands` lists them.")
