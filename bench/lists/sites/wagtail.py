"""Wagtail's pages and snippets."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.wagtail import APPLICATION
from bench.lists.case import Case, Site, sign_in

_SIGN_IN = sign_in("Username")


def _pages(instance: Instance) -> list[Record]:
    return sqlite.rows(
        instance,
        """select draft_title as Title, 'Event' as Type, iif(live, 'live', 'draft') as Status
        from wagtailcore_page join event on page_ptr_id = id""",
    )


def _venues(instance: Instance) -> list[Record]:
    return sqlite.rows(
        instance,
        """select name as Name, city as City, seats as Seats, iif(step_free, 'True', 'False') as "Step free"
        from venue""",
    )


SITE = Site(
    APPLICATION,
    [
        Case(
            name="wagtail-pages",
            steps=_SIGN_IN + 'open("/admin/pages/3/")',
            records=_pages,
            left_out=["Updated (a relative time)"],
        ),
        Case(name="wagtail-snippets", steps=_SIGN_IN + 'open("/admin/snippets/festival/venue/")', records=_venues),
    ],
)
