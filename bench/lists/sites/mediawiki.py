"""Two of MediaWiki's special pages: a numbered list, and a table that is paged by its last key."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.mediawiki import APPLICATION
from bench.lists.case import Case, Site, sign_in

_SIGN_IN = 'open("/index.php?title=Special:UserLogin")\n' + sign_in("Username")
_TITLE = "replace(page_title, '_', ' ')"


def _protect_lights(instance: Instance) -> None:
    sqlite.execute(
        instance,
        """insert into page_restrictions (pr_page, pr_type, pr_level, pr_cascade, pr_expiry)
        select page_id, 'edit', iif(page_id % 3, 'sysop', 'autoconfirmed'), 0, 'infinity'
        from page where page_title like '%Light'""",
    )


def _long_pages(instance: Instance) -> list[Record]:
    return sqlite.rows(
        instance, f"select {_TITLE} as title, printf('%,d bytes', page_len) as size from page where page_namespace = 0"
    )


def _protected_pages(instance: Instance) -> list[Record]:
    """With no entry in the log, MediaWiki knows neither when, by whom nor why."""
    return sqlite.rows(
        instance,
        f"""select {_TITLE} || printf(' %,d bytes', page_len) as Page, 'Unknown' as Timestamp,
            'infinite (change)' as Expires, 'Unknown user' as "Protecting user",
            iif(pr_level = 'sysop', 'fully protected', 'semi protected') as "Protection parameters", '—' as Reason
        from page join page_restrictions on pr_page = page_id""",
    )


SITE = Site(
    APPLICATION,
    [
        Case(
            name="mediawiki-long-pages",
            steps=_SIGN_IN + 'open("/index.php?title=Special:LongPages&limit=20")',
            records=_long_pages,
            has_header=False,
        ),
        Case(
            name="mediawiki-protected",
            steps=_SIGN_IN + 'open("/index.php?title=Special:ProtectedPages&limit=20")',
            records=_protected_pages,
        ),
    ],
    _protect_lights,
)
