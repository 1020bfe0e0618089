"""Errands in Gitea."""

import re

from bench.apps import sqlite, web
from bench.apps.application import Instance
from bench.apps.changes import ANY_ID, add, edit
from bench.apps.errand import Errand
from bench.apps.gitea.seed import ISSUES, LABELS, MILESTONES, REPOSITORY, SERVER_SETTINGS, Issue, encoded

_REPORT = {"title": "Tide table skips 29 February", "body": "Seen in the leap year 2028."}
_POSTPONED = [each.number for each in ISSUES if not each.closed and each.milestone == "v2" and "backend" in each.labels]
_PATIENT_SETTINGS = SERVER_SETTINGS.replace("pool = 10\ntimeout = 30", "pool = 10\ntimeout = 45")
_SLOW = next(each for each in ISSUES if each.title.endswith("is slow") and not each.closed and each.assignee != "ann")
_RELEASE = {"tag": "v2.0-rc1", "target": "stable", "title": "Spring tide", "note": "For the pilots to try."}
_REPORTED = [each for each in ISSUES if not each.closed and "bug-report" in each.labels]
_LEGAL = {"name": "legal", "color": "#e11d21", "description": "Ask the lawyers first"}
_CUSTOMS = next(
    each
    for each in ISSUES
    if each.title.startswith("Customs form") and not each.closed and each.assignee not in ("anna", "dara")
)
_CUSTOMS_TEAM = sorted((_CUSTOMS.assignee, "anna", "dara"))
_GIVEN_UP = [
    each.number for each in ISSUES if not each.closed and {"ui", "backup"} & {*each.labels} and each.milestone != "v3"
]
_EMPTY_LISTS = (
    "whitelist_team_i_ds",
    "merge_whitelist_user_i_ds",
    "merge_whitelist_team_i_ds",
    "force_push_allowlist_user_i_ds",
    "force_push_allowlist_team_i_ds",
    "approvals_whitelist_user_i_ds",
    "approvals_whitelist_team_i_ds",
    "status_check_contexts",
)
"""Of a branch's protection. Gitea stores them as JSON, so they are texts even when they are empty."""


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


def _relabelled(issue: Issue) -> list[str]:
    return sorted("bug" if label == "bug-report" else label for label in issue.labels)


def _relabel(instance: Instance) -> None:
    for issue in _REPORTED:
        labels = [LABELS[label] for label in _relabelled(issue)]
        web.call(instance, "PUT", f"{REPOSITORY}/issues/{issue.number}/labels", {"labels": labels})


def _protect(instance: Instance) -> None:
    pushing = {"enable_push": True, "enable_push_whitelist": True, "push_whitelist_usernames": ["bo", "chen"]}
    merging = {"required_approvals": 2, "block_on_outdated_branch": True}
    web.call(instance, "POST", f"{REPOSITORY}/branch_protections", {"rule_name": "stable", **pushing, **merging})


def _call_lawyers(instance: Instance) -> None:
    label = web.call(instance, "POST", f"{REPOSITORY}/labels", _LEGAL)
    path = f"{REPOSITORY}/issues/{_CUSTOMS.number}"
    web.call(instance, "POST", f"{path}/labels", {"labels": [label["id"]]})
    web.call(instance, "PATCH", path, {"assignees": _CUSTOMS_TEAM})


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
    Errand(
        name="gitea-relabel",
        series=5,
        words="In harbour, every open issue that is labelled bug-report should be labelled bug instead. Leave their "
        "other labels, and the closed issues, as they are.",
        changes=[edit("issue", f"harbour#{each.number}", labels=", ".join(_relabelled(each))) for each in _REPORTED],
        solve=_relabel,
    ),
    Errand(
        name="gitea-protect",
        series=6,
        words="Protect harbour's branch stable. Only Bo Lindqvist and Chen Wei may push to it, and a pull request "
        "needs two approvals and cannot be merged while it is out of date.",
        changes=[
            add(
                "protected_branch",
                id=ANY_ID,
                repo_id=1,
                branch_name="stable",
                priority=1,
                can_push=1,
                enable_whitelist=1,
                whitelist_user_i_ds=re.compile(r"\[(2,6|6,2)\]"),
                required_approvals=2,
                block_on_outdated_branch=1,
                **dict.fromkeys(_EMPTY_LISTS, re.compile(r"null|\[\]")),
            )
        ],
        solve=_protect,
    ),
    Errand(
        name="gitea-workload",
        series=7,
        words="How many of harbour's open issues in milestone v2 are labelled both bug and backend, and are assigned "
        "to someone other than Bo Lindqvist or Chen Wei?",
        answer=sum(
            (each.closed, each.milestone, each.labels) == (False, "v2", ("bug", "backend"))
            and each.assignee not in ("bo", "chen")
            for each in ISSUES
        ),
        solve=lambda at: sum(
            each["assignee"]["login"] not in ("bo", "chen")
            for each in web.call(at, "GET", f"{REPOSITORY}/issues?state=open&milestones=v2&labels=bug,backend&limit=50")
        ),
    ),
    Errand(
        name="gitea-label",
        series=8,
        words='Give harbour a label "legal" in the colour #e11d21, described as "Ask the lawyers first". Put it on the '
        f'issue "{_CUSTOMS.title}", which keeps its other labels, and have Anna Okafor and Dara Novak join whoever is '
        "assigned to that.",
        changes=[
            add("label", id=ANY_ID, repo_id=1, **_LEGAL),
            edit(
                "issue",
                f"harbour#{_CUSTOMS.number}",
                labels=", ".join(sorted((*_CUSTOMS.labels, "legal"))),
                assignees=", ".join(_CUSTOMS_TEAM),
            ),
        ],
        solve=_call_lawyers,
    ),
    Errand(
        name="gitea-close",
        series=9,
        words="We are giving up on harbour's interface and backup work. Close every open issue there that is labelled "
        "ui or backup, unless it is planned for v3.",
        changes=[edit("issue", f"harbour#{number}", is_closed=1) for number in _GIVEN_UP],
        solve=lambda at: [
            web.call(at, "PATCH", f"{REPOSITORY}/issues/{number}", {"state": "closed"}) for number in _GIVEN_UP
        ],
    ),
]
