"""Adminer's select view, which has both numbered pages and "Load more data"."""

from bench.apps.adminer import APPLICATION, mariadb
from bench.lists.case import Case, Site, sign_in

SITE = Site(
    APPLICATION,
    [
        Case(
            name="adminer-orders",
            steps=sign_in("Username") + 'open("/adminer/?username=ada&db=shop&select=orders")',
            records=lambda instance: mariadb.rows(instance, "select * from shop.orders"),
            left_out=["Modify (a link)"],
        )
    ],
)
