"""NiceGUI's table, whose pager has only arrows."""

from bench.apps import sqlite
from bench.apps.nicegui import APPLICATION
from bench.lists.case import Case, Site

_PLANTS = "select name as Name, supplier as Supplier, house as House, pots as Pots from plants"

SITE = Site(
    APPLICATION,
    [
        Case(
            name="nicegui-plants",
            steps='wait("Records per page")',
            records=lambda instance: sqlite.rows(instance, _PLANTS),
        )
    ],
)
