"""Which tasks make up a numbered set."""

from dataclasses import dataclass
from pathlib import Path

from bench.apps import files

APPLICATIONS = (
    "elation-clinical-records",
    "figma-text-and-typography",
    "gitlab-plan-and-track",
    "gmail",
    "linear-account-settings",
    "paypal-my-wallet",
    "xero-invoicing",
)
"""The checkout's other applications are held back, and are never opened."""
SETS = 10
"""The application with the fewest hard tasks has twenty."""


@dataclass(frozen=True)
class Task:
    name: str
    words: str
    application: Path
    verifier: Path


def numbered_set(checkout: Path, number: int) -> list[Task]:
    """Twenty evenly spaced hard tasks are taken from each application's list. Set n has the nth and the n+10th."""
    if not 1 <= number <= SETS:
        raise SystemExit(f"There is no set {number}. Choose from 1 to {SETS}.")
    chosen = []
    for application in APPLICATIONS:
        hard = _hard_tasks(checkout / "apps" / application)
        if not (spacing := len(hard) // (2 * SETS)):
            raise SystemExit(f"{application} has {len(hard)} hard tasks, and the sets need {2 * SETS}.")
        chosen += [hard[(number - 1) * spacing], hard[(number - 1 + SETS) * spacing]]
    return chosen


def _hard_tasks(folder: Path) -> list[Task]:
    listing = folder / "real-tasks.json"
    if not listing.is_file():
        raise SystemExit(f"There is no {listing}. Give the path of a checkout of WebArena-Infinity.")
    short = folder.name.partition("-")[0]
    return [
        Task(f"{short}-{each['id'].removeprefix('task_')}", each["instruction"], folder, folder / each["verify"])
        for each in files.load(listing)
        if each["difficulty"] == "hard"
    ]
