"""`python -m bench apps`. A command that takes applications takes all eight when none is named."""

import os
import time
from typing import Annotated

from cyclopts import App, Parameter

from bench.apps import catalogue, selfcheck
from bench.apps.deployment import Deployment, seeded

app = App(name="apps", help="Real applications on loopback, with errands and their judges.")

Copy = Annotated[str, Parameter(help="Copies run side by side, each with its own data and ports.")]
MAIN = "main"


@app.command
def install(*applications: str) -> None:
    """Install and seed applications without starting them."""
    for application in catalogue.applications(applications):
        seeded(application)
        print(f"{application.name}: installed and seeded")


@app.command
def start(*applications: str, copy: Copy = MAIN) -> None:
    """Start applications in their seeded state, installing them if need be. One that is running is left as it is."""
    for deployment in _deployments(applications, copy):
        started = time.perf_counter()
        deployment.start()
        print(f"{_status(deployment)}; ready in {time.perf_counter() - started:.1f} s", flush=True)


@app.command
def status(*applications: str, copy: Copy = MAIN) -> None:
    """Say which applications are running, and where."""
    for deployment in _deployments(applications, copy):
        print(_status(deployment))


@app.command
def reset(*applications: str, copy: Copy = MAIN) -> None:
    """Put the seeded data back, at the same address. With none named, reset those that are running."""
    for deployment in _deployments(applications, copy):
        if applications or deployment.is_running:
            started = time.perf_counter()
            deployment.reset()
            print(f"{deployment.application.name}: reset in {time.perf_counter() - started:.1f} s")


@app.command
def stop(*applications: str, copy: Copy = MAIN) -> None:
    """Stop applications, and delete their data."""
    for deployment in _deployments(applications, copy):
        deployment.stop()
        print(_status(deployment))


@app.command
def errands(*names: str, series: int | None = None) -> None:
    """Print errands, by their own names or their applications'. A series after 1 has one for each application."""
    for _, errand in catalogue.choose(names, series):
        print(f"{errand.name} (series {errand.series}): {errand.words}")


@app.command
def judge(errand: str, *, answer: str | None = None, copy: Copy = MAIN) -> int:
    """Judge an errand by all that has changed since the last start or reset. Exits with 1 unless it passed."""
    application, found = catalogue.find(errand)
    verdict = Deployment(application, copy).judge(found, answer)
    print(f"{errand}: {verdict}")
    return 0 if verdict.passed else 1


@app.command
def check(*applications: str, series: int | None = None) -> int:
    """Prove that every judge passes a done errand, fails an undone one and counts a stray change."""
    unsound = 0
    for deployment in _deployments(applications, f"check-{os.getpid()}"):
        chosen = catalogue.choose([deployment.application.name], series)
        try:
            deployment.start()
            for _, errand in chosen:
                faults = list(selfcheck.faults(deployment, errand))
                print(f"{errand.name}: {'; '.join(faults) or 'sound'}", flush=True)
                unsound += bool(faults)
        finally:
            deployment.stop()
    return 1 if unsound else 0


def _deployments(names: tuple[str, ...], copy: str) -> list[Deployment]:
    return [Deployment(application, copy) for application in catalogue.applications(names)]


def _status(deployment: Deployment) -> str:
    return f"{deployment.application.name}: {deployment.directions if deployment.is_running else 'stopped'}"
