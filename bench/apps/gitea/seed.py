"""Two repositories with like names, one of them with 120 issues."""

import base64
import itertools
import random
from dataclasses import dataclass

from bench.apps import web
from bench.apps.application import PASSWORD, USER, Instance
from bench.apps.people import PEOPLE

REPOSITORY = f"/api/v1/repos/{USER}/harbour"
LABELS = {name: number for number, name in enumerate(("bug", "bug-report", "feature", "backend", "backup", "ui"), 1)}
MILESTONES = {name: number for number, name in enumerate(("v2", "v2.1", "v3"), 1)}
SERVER_SETTINGS = """\
[server]
port = 8080
timeout = 30

[database]
pool = 10
timeout = 30
idle_timeout = 300

[mail]
timeout = 30
"""

_FILES = {
    "README.md": "# Harbour\n\nBerth planning for small ports.\n",
    "config/server.toml": SERVER_SETTINGS,
    "config/server.example.toml": SERVER_SETTINGS,
}
_PARTS = ("Berth list", "Berth map", "Tide table", "Invoice", "Invoice export", "Crew list", "Login", "Pilot rota")
_PARTS += ("Cargo manifest", "Customs form", "Weather panel", "Audit log")
_FAULTS = ("is slow", "is slow on phones", "loses its filter", "shows the wrong time zone", "needs sorting")
_FAULTS += ("cannot be printed", "ignores archived ships", "lacks a total", "times out", "needs a French version")


@dataclass(frozen=True)
class Issue:
    number: int
    title: str
    labels: tuple[str, ...]
    milestone: str
    assignee: str
    closed: bool
    hours: int


def _issues() -> list[Issue]:
    dice = random.Random(1)
    titles = [f"{part} {fault}" for part, fault in itertools.product(_PARTS, _FAULTS)]
    dice.shuffle(titles)
    return [
        Issue(
            number,
            title,
            labels=(
                dice.choice(("bug", "bug", "bug-report", "feature")),
                dice.choice(("backend",) * 4 + ("backup", "ui")),
            ),
            milestone=dice.choice(("v2", "v2", "v2", "v2.1", "v3")),
            assignee=dice.choice(list(PEOPLE)),
            closed=dice.random() < 0.3,
            hours=dice.randint(1, 7),
        )
        for number, title in enumerate(titles, 1)
    ]


ISSUES = _issues()


def encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def fill(instance: Instance) -> None:
    def post(path: str, **body: object) -> None:
        web.call(instance, "POST", path, body)

    for name in ("harbour", "harbour-docs"):
        post("/api/v1/user/repos", name=name, default_branch="main")
        files = [{"operation": "create", "path": path, "content": encoded(text)} for path, text in _FILES.items()]
        dates = dict.fromkeys(("author", "committer"), "2025-01-06T09:00:00Z")
        post(f"/api/v1/repos/{USER}/{name}/contents", files=files, message="Start", new_branch="main", dates=dates)
    post(f"{REPOSITORY}/branches", new_branch_name="stable")
    post(f"{REPOSITORY}/branches", new_branch_name="stable-old")
    for login, name in PEOPLE.items():
        account = {"username": login, "full_name": name, "email": f"{login}@example.com", "password": PASSWORD}
        post("/api/v1/admin/users", **account, must_change_password=False)
        web.call(instance, "PUT", f"{REPOSITORY}/collaborators/{login}", {"permission": "write"})
    for label in LABELS:
        post(f"{REPOSITORY}/labels", name=label, color="#336699")
    for milestone in MILESTONES:
        post(f"{REPOSITORY}/milestones", title=milestone)
    for issue in ISSUES:
        post(
            f"{REPOSITORY}/issues",
            title=issue.title,
            body="Reported by the harbour office.",
            labels=[LABELS[label] for label in issue.labels],
            milestone=MILESTONES[issue.milestone],
            assignees=[issue.assignee],
            closed=issue.closed,
        )
        if issue.closed:
            post(f"{REPOSITORY}/issues/{issue.number}/times", time=issue.hours * 3600)
