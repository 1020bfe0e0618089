"""Gitea's data: its database, and the branches and files of its repositories."""

import subprocess
from pathlib import Path

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Snapshot

_LABELS = "select name as item from label join issue_label on label_id = label.id where issue_id = issue.id"
_ASSIGNEES = "select name as item from user join issue_assignees on assignee_id = user.id where issue_id = issue.id"
_QUERIES = {
    "issue": f"""
        select repository.name || '#' || "index", issue.name as title, content as body, is_closed, is_locked, ref,
            (select name from milestone where id = milestone_id) as milestone,
            date(nullif(deadline_unix, 0), 'unixepoch') as due,
            {sqlite.joined(_LABELS)} as labels, {sqlite.joined(_ASSIGNEES)} as assignees
        from issue join repository on repository.id = repo_id""",
    "comment": "select id, issue_id as issue, content as text from comment where type = 0",
    "release": """
        select release.id, name as repository, tag_name as tag, target, title, note, is_draft, is_prerelease, is_tag
        from release join repository on repository.id = repo_id""",
}
_SKIPPED = """
    issue_label issue_assignees issue_index issue_user issue_content_history action notification session auth_token
    branch commit_status* language_stat repo_indexer_status repo_license app_state system_setting notice user_setting
"""
_VOLATILE = "num_* *_unix *size completeness last_* language"


def snapshot(instance: Instance) -> Snapshot:
    data = sqlite.snapshot(instance, _QUERIES, _SKIPPED, _VOLATILE) | {"branch": {}, "commit": {}, "file": {}}
    for repository in sorted(instance.folder.glob("repositories/*/*.git")):
        for line in _git(repository, "log", "--all", "--format=%h %s").splitlines():
            commit, _, message = line.partition(" ")
            data["commit"][f"{repository.stem}@{commit}"] = {"message": message}
        for branch in _git(repository, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split():
            data["branch"][f"{repository.stem}@{branch}"] = {}
            for path in filter(None, _git(repository, "ls-tree", "-rz", "--name-only", f"heads/{branch}").split("\0")):
                text = _git(repository, "show", f"heads/{branch}:{path}").rstrip()
                data["file"][f"{repository.stem}@{branch}:{path}"] = {"text": text}
    return data


def _git(repository: Path, *arguments: str) -> str:
    command = ["git", f"--git-dir={repository}", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", errors="replace").stdout
