"""Redmine's data."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Snapshot

_WATCHERS = """
    select login as item from users join watchers on user_id = users.id
    where watchable_type = 'Issue' and watchable_id = issues.id"""
_QUERIES = {
    "issue": f"""
        select id, subject, coalesce(description, '') as description, start_date, due_date, done_ratio,
            estimated_hours, parent_id, category_id, is_private,
            (select name from projects where id = project_id) as project,
            (select name from trackers where id = tracker_id) as tracker,
            (select name from issue_statuses where id = status_id) as status,
            (select name from enumerations where id = priority_id) as priority,
            (select login from users where id = assigned_to_id) as assignee,
            (select name from versions where id = fixed_version_id) as version,
            (select nullif(value, '') from custom_values where customized_type = 'Issue' and customized_id = issues.id)
                as vessel,
            {sqlite.joined(_WATCHERS)} as watchers
        from issues""",
    "note": "select id, journalized_id as issue, notes as text, private_notes from journals where notes != ''",
    "time": """
        select id, issue_id as issue, spent_on as day, hours, comments,
            (select login from users where id = user_id) as user,
            (select name from enumerations where id = activity_id) as activity
        from time_entries""",
    "other watcher": "select * from watchers where watchable_type != 'Issue'",
}
_SKIPPED = "issues journals journal_details time_entries watchers custom_values tokens user_preferences"


def snapshot(instance: Instance) -> Snapshot:
    return sqlite.snapshot(instance, _QUERIES, _SKIPPED, volatile="updated_on last_login_on")
