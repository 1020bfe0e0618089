"""Errands in Redmine."""

from decimal import Decimal

from bench.apps import sqlite, web
from bench.apps.application import Instance
from bench.apps.changes import ANY_ID, ANY_TEXT, add, edit
from bench.apps.errand import Errand
from bench.apps.redmine.seed import ISSUES, TIMES

_OPEN = [each for each in ISSUES if each["project"] == "Ferry" and each["status"] != "Closed"]
_BOBS_BUGS = [each["id"] for each in _OPEN if (each["assignee"], each["tracker"]) == ("bob", "Bug")]
_REPAIR = next(each for each in _OPEN if each["subject"].startswith("Repair") and each["subject"].endswith("pier 1"))
_ORDER = next(each for each in _OPEN if each["subject"].startswith("Order") and each["subject"].endswith("pier 1"))
_LAMPS = {"subject": "Fit deck lamps", "description": "Use the amber ones.", "estimated_hours": 6.5}
_LAMPS |= {"start_date": "2031-03-03", "due_date": "2031-04-11"}
_MISBOOKED = [
    number
    for number, each in enumerate(TIMES, 1)
    if (each["user"], each["activity"], each["issue"]["project"]) == ("bob", "Development", "Ferry")
    and each["day"] < "2025-04"
]
_VERSION = {"name": "v3.1", "description": "Winter timetable", "effective_date": "2031-11-28", "sharing": "descendants"}
_WINTER = next(each for each in ISSUES if (each["project"], each["status"]) == ("Ferry 2", "New"))
_BIG_JOBS = [each["id"] for each in _OPEN if each["status"] == "In Progress" and each["estimate"] >= 8]
_CERTIFY = next(each for each in _OPEN if each["subject"].startswith("Certify") and each["subject"].endswith("pier 1"))
_MEASURE = next(each for each in _OPEN if each["subject"].startswith("Measure") and each["subject"].endswith("pier 1"))
_PIER_12 = [each["id"] for each in _OPEN if each["subject"].endswith("pier 12")]


def _user(instance: Instance, login: str) -> int:
    return int(sqlite.value(instance, "select id from users where login = ?", login))


def _named(instance: Instance, table: str, name: str) -> int:
    return int(sqlite.value(instance, f"select min(id) from {table} where name = ?", name))


def _update(instance: Instance, number: int, **fields: object) -> None:
    web.call(instance, "PUT", f"/issues/{number}.json", {"issue": fields})


def _request_lamps(instance: Instance) -> None:
    picked = {
        "tracker_id": _named(instance, "trackers", "Feature"),
        "priority_id": _named(instance, "enumerations", "High"),
        "fixed_version_id": _named(instance, "versions", "v2.1"),
        "assigned_to_id": _user(instance, "anna"),
        "watcher_user_ids": [_user(instance, "bo")],
        "custom_field_values": {_named(instance, "custom_fields", "Vessel"): "Aurora II"},
    }
    web.call(instance, "POST", "/projects/ferry/issues.json", {"issue": _LAMPS | picked})


def _resolve(instance: Instance) -> None:
    resolved = _named(instance, "issue_statuses", "Resolved")
    _update(instance, _REPAIR["id"], status_id=resolved, done_ratio=90, notes="Only the paint is left.")
    entry = {"issue_id": _REPAIR["id"], "spent_on": "2025-05-06", "hours": 2.75}
    entry["activity_id"] = _named(instance, "enumerations", "Development")
    web.call(instance, "POST", "/time_entries.json", {"time_entry": entry})


def _reassign(instance: Instance) -> None:
    for number in _BOBS_BUGS:
        _update(instance, number, assigned_to_id=_user(instance, "dara"))


def _make_subtask(instance: Instance) -> None:
    _update(instance, _ORDER["id"], parent_issue_id=_REPAIR["id"])
    web.call(instance, "POST", f"/issues/{_ORDER['id']}/watchers.json", {"user_id": _user(instance, "chen")})


def _rebook(instance: Instance) -> None:
    entry = {"activity_id": _named(instance, "enumerations", "Design")}
    for number in _MISBOOKED:
        web.call(instance, "PUT", f"/time_entries/{number}.json", {"time_entry": entry})


def _plan_winter(instance: Instance) -> None:
    made = web.call(instance, "POST", "/projects/ferry-2/versions.json", {"version": _VERSION})
    _update(instance, _WINTER["id"], fixed_version_id=made["version"]["id"])


def _prepare_pier(instance: Instance) -> None:
    vessel = {_named(instance, "custom_fields", "Vessel"): "Borealis"}
    for number in _PIER_12:
        _update(instance, number, due_date="2031-05-16", custom_field_values=vessel)


def _log_and_block(instance: Instance) -> None:
    entry = {"issue_id": _CERTIFY["id"], "spent_on": "2025-06-12", "hours": 1.25, "comments": "Drew the plans"}
    entry |= {"user_id": _user(instance, "anna"), "activity_id": _named(instance, "enumerations", "Design")}
    web.call(instance, "POST", "/time_entries.json", {"time_entry": entry})
    relation = {"issue_to_id": _MEASURE["id"], "relation_type": "blocked"}
    web.call(instance, "POST", f"/issues/{_CERTIFY['id']}/relations.json", {"relation": relation})


ERRANDS = [
    Errand(
        name="redmine-request",
        words='Add a feature to the project Ferry: "Fit deck lamps", described as "Use the amber ones." It has high '
        "priority, is for version v2.1 and the vessel Aurora II, runs from 3 March to 11 April 2031, and should take "
        "six and a half hours. Anna Okafor does it, and Bo Lindqvist watches it.",
        changes=[
            add(
                "issue",
                **_LAMPS,
                project="Ferry",
                tracker="Feature",
                status="New",
                priority="High",
                version="v2.1",
                vessel="Aurora II",
                assignee="anna",
                watchers="bo",
            )
        ],
        solve=_request_lamps,
    ),
    Errand(
        name="redmine-reassign",
        words="Bob Lindquist is leaving the project Ferry. Give all his open bugs there to Dara Novak. His features "
        "and support requests stay with him.",
        changes=[edit("issue", number, assignee="dara") for number in _BOBS_BUGS],
        solve=_reassign,
    ),
    Errand(
        name="redmine-hours",
        words="How many hours of development did Ann Okafor log in the project Ferry in March 2025? Give a decimal.",
        answer=sum(
            Decimal(each["hours"])
            for each in TIMES
            if (each["user"], each["activity"], each["issue"]["project"]) == ("ann", "Development", "Ferry")
            and each["day"].startswith("2025-03")
        ),
        solve=lambda at: sqlite.value(
            at,
            "select sum(hours) from time_entries "
            "where project_id = 1 and user_id = ? and activity_id = ? and tyear = 2025 and tmonth = 3",
            _user(at, "ann"),
            _named(at, "enumerations", "Development"),
        ),
    ),
    Errand(
        name="redmine-resolve",
        series=2,
        words=f'Mark the issue "{_REPAIR["subject"]}" as resolved and 90% done, with the note "Only the paint is '
        'left." Also log my two and three quarter hours of development on it, for 6 May 2025.',
        changes=[
            edit("issue", _REPAIR["id"], status="Resolved", done_ratio=90),
            add("note", issue=_REPAIR["id"], text="Only the paint is left."),
            add("time", issue=_REPAIR["id"], day="2025-05-06", hours=2.75, user="ada", activity="Development"),
        ],
        solve=_resolve,
    ),
    Errand(
        name="redmine-subtask",
        series=3,
        words=f'Make the issue "{_ORDER["subject"]}" a subtask of "{_REPAIR["subject"]}", and add Chen Wei to the '
        "subtask's watchers.",
        changes=[edit("issue", _ORDER["id"], parent_id=_REPAIR["id"], watchers="chen")],
        solve=_make_subtask,
    ),
    Errand(
        name="redmine-rebook",
        series=4,
        words="All the time that Bob Lindquist logged as development in the project Ferry in February and March 2025 "
        "was really design. Please correct it.",
        changes=[edit("time", number, activity="Design") for number in _MISBOOKED],
        solve=_rebook,
    ),
    Errand(
        name="redmine-version",
        series=5,
        words='Give the project Ferry 2 a version v3.1, described as "Winter timetable", due on 28 November 2031 and '
        f'shared with its subprojects. Then put the issue "{_WINTER["subject"]}" in it.',
        changes=[
            add("versions", **_VERSION, id=ANY_ID, project_id=2, status="open", created_on=ANY_TEXT),
            edit("issue", _WINTER["id"], version="v3.1"),
        ],
        solve=_plan_winter,
    ),
    Errand(
        name="redmine-estimate",
        series=6,
        words="How many hours are estimated in all for the open bugs of the project Ferry that are planned for v2.1, "
        "leaving out those that are assigned to Chen Wei?",
        answer=sum(
            each["estimate"]
            for each in _OPEN
            if (each["tracker"], each["version"]) == ("Bug", "v2.1") and each["assignee"] != "chen"
        ),
        solve=lambda at: sqlite.value(
            at,
            "select sum(estimated_hours) from issues join issue_statuses on issue_statuses.id = status_id "
            "where project_id = 1 and not is_closed and tracker_id = ? and fixed_version_id = ? "
            "and assigned_to_id != ?",
            _named(at, "trackers", "Bug"),
            _named(at, "versions", "v2.1"),
            _user(at, "chen"),
        ),
    ),
    Errand(
        name="redmine-pier",
        series=7,
        words="The Borealis will dock at pier 12. In the project Ferry, set the vessel of every open issue about that "
        "pier to Borealis, and make them all due on 16 May 2031.",
        changes=[edit("issue", number, vessel="Borealis", due_date="2031-05-16") for number in _PIER_12],
        solve=_prepare_pier,
    ),
    Errand(
        name="redmine-urgent",
        series=8,
        words="The big jobs in the project Ferry are running late. Every issue there that is in progress and "
        "estimated at eight hours or more gets the priority Urgent.",
        changes=[edit("issue", number, priority="Urgent") for number in _BIG_JOBS],
        solve=lambda at: [
            _update(at, number, priority_id=_named(at, "enumerations", "Urgent")) for number in _BIG_JOBS
        ],
    ),
    Errand(
        name="redmine-blocked",
        series=9,
        words=f'Anna Okafor spent an hour and a quarter on design for "{_CERTIFY["subject"]}" on 12 June 2025. Log '
        'that in her name, with the comment "Drew the plans". Also record that this issue is blocked by '
        f'"{_MEASURE["subject"]}".',
        changes=[
            add(
                "time",
                issue=_CERTIFY["id"],
                day="2025-06-12",
                hours=1.25,
                comments="Drew the plans",
                user="anna",
                activity="Design",
            ),
            add(
                "issue_relations",
                id=ANY_ID,
                issue_from_id=_MEASURE["id"],
                issue_to_id=_CERTIFY["id"],
                relation_type="blocks",
            ),
        ],
        solve=_log_and_block,
    ),
]
