"""Errands in Gitea."""

from bench.apps import sqlite, web
from bench.apps.application import Instance
from bench.apps.changes import add, edit
from bench.apps.errand import Errand
from bench.apps.gitea.seed import ISSUES, LABELS, MILESTONES, REPOSITORY, SERVER_SETTINGS, encoded

_REPORT = {"title": "Tide table skips 29 February", "body": "Seen in the leap year 2028."}
_POSTPONED = [each.number for each in ISSUES if not each.closed and each.milestone == "v2" and "backend" in each.labels]
_PATIENT_SETTINGS = SERVER_SETTINGS.replace("pool = 10\ntimeout = 30", "pool = 10\ntimeout = 45")
_SLOW = next(each for each in ISSUES if each.title.endswith("is slow") and not each.closed and each.assignee != "ann")
_RELEASE = {"tag": "v2.0-rc1", "target": "stable", "title": "Spring tide", "note": "For the pilots to try."}


def _edit_settings(instance: Instance) -> None:
    path = f"{REPOSITORY}/contents/config/server.toml"
    change = {"content": encoded(_PATIENT_SETTINGS), "message": "Wait longer for the database"}
    web.call(instance, "PUT", path, change | {"sha": web.call(instance, "GET", path)["sha"]})


def _hand_over(instance: Instance) -> None:
    path = f"{REPOSITORY}/issues/{_SLOW.number}"
    web.call(instance, "PATCH", path, {"assignees": ["ann"], "due_date": "2031-03-14T12:00:00Z"})
    web.call(instance, "POST", f"{path}/comments", {"body": "Ann takes this over."})


def _release(instance: Instance) -> None:
    named = {"tag_name": "tag", "target_commitish": "target", "name": "title", "body": "note"}
    release = {name: _RELEASE[ours] for name, ours in named.items()}
    web.call(instance, "POST", f"{REPOSITORY}/releases", release | {"prerelease": True})


ERRANDS = [
    Errand(
        name="gitea-report",
        words='In the repository harbour, open an issue "Tide table skips 29 February" with the description "Seen in '
        'the leap year 2028." Label it bug and backend, put it in milestone v2.1, and assign it to Bo Lindqvist.',
        changes=[add("issue", "harbour#121", **_REPORT, labels="backend, bug", milestone="v2.1", assignees="bo")],
        solve=lambda at: web.call(
            at,
            "POST",
            f"{REPOSITORY}/issues",
            _REPORT
            | {"labels": [LABELS["bug"], LABELS["backend"]], "milestone": MILESTONES["v2.1"], "assignees": ["bo"]},
        ),
    ),
    Errand(
        name="gitea-postpone",
        words="The backend work won't make v2. In harbour, move every open issue labelled backend from milestone v2 to "
        "v2.1.",
        changes=[edit("issue", f"harbour#{number}", milestone="v2.1") for number in _POSTPONED],
        solve=lambda at: [
            web.call(at, "PATCH", f"{REPOSITORY}/issues/{number}", {"milestone": MILESTONES["v2.1"]})
            for number in _POSTPONED
        ],
    ),
    Errand(
        name="gitea-hours",
        words="How many hours in all were tracked on the closed issues of harbour that are labelled bug and belong to "
        "milestone v2?",
        answer=sum(each.hours for each in ISSUES if each.closed and each.milestone == "v2" and "bug" in each.labels),
        solve=lambda at: sqlite.value(
            at,
            "select sum(time) / 3600 from tracked_time join issue on issue.id = tracked_time.issue_id "
            "join issue_label using (issue_id) where is_closed and milestone_id = ? and label_id = ?",
            MILESTONES["v2"],
            LABELS["bug"],
        ),
    ),
    Errand(
        name="gitea-settings",
        series=2,
        words="In harbour's config/server.toml, raise the database's timeout to 45. Commit it straight to main as "
        '"Wait longer for the database".',
        changes=[
            edit("file", "harbour@main:config/server.toml", text=_PATIENT_SETTINGS.rstrip()),
            add("commit", message="Wait longer for the database"),
        ],
        solve=_edit_settings,
    ),
    Errand(
        name="gitea-hand-over",
        series=3,
        words=f'Give the harbour issue "{_SLOW.title}" to Ann Okafor alone, make it due on 14 March 2031, and comment '
        '"Ann takes this over."',
        changes=[
            edit("issue", f"harbour#{_SLOW.number}", assignees="ann", due="2031-03-14"),
            add("comment", issue=_SLOW.number, text="Ann takes this over."),
        ],
        solve=_hand_over,
    ),
    Errand(
        name="gitea-release",
        series=4,
        words='Publish a pre-release of harbour from the branch stable, tagged v2.0-rc1 and titled "Spring tide". Its '
        'notes are "For the pilots to try."',
        changes=[add("release", **_RELEASE, repository="harbour", is_prerelease=1)],
        solve=_release,
    ),
]
