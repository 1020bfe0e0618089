"""Every application's lists. Each module has a `SITE`."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from bench.apps import catalogue
from bench.lists.case import Site

_NAMES = (*catalogue.NAMES, "mlflow", "pgadmin")


def choose(names: Sequence[str]) -> list[Site]:
    """With the cases that are named and those of the applications that are named, or else all."""
    sites: list[Site] = [import_module(f"{__name__}.{name}").SITE for name in _NAMES]
    known = [*_NAMES, *(case.name for site in sites for case in site.cases)]
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"--only does not know {', '.join(unknown)}. Choose from: {', '.join(known)}.")
    wanted = set(names or _NAMES)
    narrowed = (
        replace(site, cases=[case for case in site.cases if wanted & {case.name, site.application.name}])
        for site in sites
    )
    return [site for site in narrowed if site.cases]
