"""Wagtail's data. An event has the fields of its stored page, and under `draft` what its latest revision changes."""

import re

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record, Snapshot

_PAGES = """
    select page.id, page.title, page.slug, page.live, page.locked, page.seo_title, page.search_description,
        page.show_in_menus, page.go_live_at, page.expire_at,
        (select title from wagtailcore_page where path = substr(page.path, 1, length(page.path) - 4)) as parent,
        strftime('%Y-%m-%d %H:%M', starts) as starts, price, body, (select name from venue where id = venue_id) as venue
    from wagtailcore_page as page left join event on page_ptr_id = page.id"""
_DRAFTS = """
    select page.id, content ->> 'title' as title, content ->> 'slug' as slug, content ->> 'price' as price,
        content ->> 'seo_title' as seo_title, content ->> 'search_description' as search_description,
        content ->> 'show_in_menus' as show_in_menus, content ->> 'body' as body,
        strftime('%Y-%m-%d %H:%M', content ->> 'starts') as starts,
        (select name from venue where id = content ->> 'venue') as venue
    from wagtailcore_page as page join wagtailcore_revision as revision on revision.id = latest_revision_id"""
_SKIPPED = """
    wagtailcore_page event festival_section wagtailcore_revision *logentry wagtailcore_referenceindex
    wagtailcore_pagesubscription wagtailsearch_* wagtailadmin_* wagtailusers_userprofile django_session
"""


def snapshot(instance: Instance) -> Snapshot:
    data = sqlite.snapshot(instance, {"page": _PAGES, "draft": _DRAFTS}, _SKIPPED, volatile="last_login")
    drafts = data.pop("draft")
    for key, page in data["page"].items():
        page.update(_plain(page))
        page["draft"] = {name: value for name, value in _plain(drafts.get(key, {})).items() if value != page[name]}
    return data


def _plain(record: Record) -> Record:
    """The editor gives each paragraph a random key."""
    return record | {"body": re.sub(r' data-block-key="\w*"', "", record["body"])} if record.get("body") else record
