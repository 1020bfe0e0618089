"""MediaWiki's data. A page outside the main namespace has that namespace's number before its title."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Snapshot


def _title(prefix: str) -> str:
    return f"iif({prefix}_namespace, {prefix}_namespace || ':', '') || replace({prefix}_title, '_', ' ')"


_LIMITS = (
    "select pr_type || '=' || pr_level || ' until ' || pr_expiry as item from page_restrictions where pr_page = page_id"
)
_QUERIES = {
    "page": f"""
        select {_title("page")}, old_text as text, {sqlite.joined(_LIMITS)} as protection
        from page join slots on slot_revision_id = page_latest join content on content_id = slot_content_id
            join text on old_id = cast(substr(content_address, 4) as integer)""",
    # Moving or protecting a page leaves a revision that changes nothing.
    "revision": """
        select rev_id, comment_text as summary, rev_minor_edit as minor, rev_deleted as hidden
        from revision as this join revision_comment_temp on revcomment_rev = rev_id
            join comment on comment_id = revcomment_comment_id
        where rev_sha1 is not (select rev_sha1 from revision where rev_id = this.rev_parent_id)""",
    "log": """
        select log_id, log_type as type, comment_text as reason
        from logging join comment on comment_id = log_comment_id where log_type not in ('create', 'patrol')""",
    "watch": f"""
        select user_name || ' ' || {_title("wl")} from watchlist join user on user_id = wl_user
        where wl_namespace % 2 = 0""",
    "user": "select user_name, user_real_name, user_email, user_password from user",
    "preference": """
        select up_user || ' ' || up_property, up_value from user_properties
        where up_property not like 'visualeditor-%' and up_property not like 'rcfilters-%'
            and up_property != 'watchlisttoken'""",
}
_SKIPPED = """
    page_* text slots slot_roles content content_models revision_* ip_changes comment logging log_search watchlist
    user_properties user_newtalk actor *links linktarget category redirect recentchanges change_tag* searchindex*
    job module_deps objectcache l10n_cache querycache* site_stats updatelog
"""


def snapshot(instance: Instance) -> Snapshot:
    return sqlite.snapshot(instance, _QUERIES, _SKIPPED)
