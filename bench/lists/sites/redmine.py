"""Redmine's issues and time entries, with their default columns."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.redmine import APPLICATION
from bench.lists.case import Case, Site, sign_in

_SIGN_IN = 'open("/login")\n' + sign_in("Login")
_PERSON = "(select firstname || ' ' || lastname from users where id = {})"
_TRACKER = "(select name from trackers where id = tracker_id)"


def _issues(instance: Instance) -> list[Record]:
    """Every issue was updated at midnight."""
    return sqlite.rows(
        instance,
        f"""select issues.id as "#", {_TRACKER} as Tracker, issue_statuses.name as Status,
            (select name from enumerations where id = priority_id) as Priority, subject as Subject,
            {_PERSON.format("assigned_to_id")} as Assignee, strftime('%m/%d/%Y 12:%M AM', updated_on) as Updated
        from issues join issue_statuses on issue_statuses.id = status_id
        where not is_closed and project_id = (select id from projects where identifier = 'ferry')""",
    )


def _times(instance: Instance) -> list[Record]:
    return sqlite.rows(
        instance,
        f"""select strftime('%m/%d/%Y', spent_on) as Date,
            (select name from projects where id = issues.project_id) as Project, {_PERSON.format("user_id")} as User,
            (select name from enumerations where id = activity_id) as Activity,
            {_TRACKER} || ' #' || issue_id || ': ' || subject as Issue, comments as Comment,
            printf('%d:%02d', hours, hours * 60 % 60) as Hours
        from time_entries join issues on issues.id = issue_id""",
    )


SITE = Site(
    APPLICATION,
    [
        Case(name="redmine-issues", steps=_SIGN_IN + 'open("/projects/ferry/issues")', records=_issues),
        Case(name="redmine-times", steps=_SIGN_IN + 'open("/time_entries")', records=_times),
    ],
)
