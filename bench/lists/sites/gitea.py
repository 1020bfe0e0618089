"""Gitea's issues and repositories. Neither list has a header."""

from bench.apps import sqlite, web
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.gitea import APPLICATION
from bench.lists.case import Case, Site, sign_in

_SIGN_IN = 'open("/user/login")\n' + sign_in("Username or Email Address")
_LABEL = "(select {}(name) from label join issue_label on label.id = label_id where issue_id = issue.id)"


def _add_repositories(instance: Instance) -> None:
    for number in range(1, 46):
        body = {"name": f"pier-{number}", "description": f"Plans for berth {number * 7}"}
        web.call(instance, "POST", "/api/v1/user/repos", body)


def _issues(instance: Instance) -> list[Record]:
    """Every issue has two labels."""
    return sqlite.rows(
        instance,
        f"""select '#' || "index" as number, name as title,
            {_LABEL.format("min")} as "first label", {_LABEL.format("max")} as "second label",
            (select name from user where id = poster_id) as author,
            (select name from milestone where id = milestone_id) as milestone
        from issue where not is_closed""",
    )


def _repositories(instance: Instance) -> list[Record]:
    return sqlite.rows(instance, "select name, owner_name as owner, description from repository")


SITE = Site(
    APPLICATION,
    [
        Case(
            name="gitea-issues",
            steps=_SIGN_IN + 'open("/ada/harbour/issues")',
            records=_issues,
            has_header=False,
            left_out=["opened (a relative time)", "assignee (a picture)"],
        ),
        Case(
            name="gitea-repositories",
            steps=_SIGN_IN + 'open("/explore/repos?sort=alphabetically")',
            records=_repositories,
            has_header=False,
            left_out=["updated (a relative time)", "stars and forks (0 in every row)"],
        ),
    ],
    _add_repositories,
)
