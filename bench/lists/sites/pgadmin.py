"""pgAdmin's View Data: a grid in a frame, that is virtual both ways and has pages of 1,000 rows."""

from bench.apps.pgadmin import APPLICATION, EMAIL, postgres
from bench.lists.case import Case, Site, sign_in

_STEPS = """\
for node in ("Servers", "Databases", "Schemas", "Tables"):
    wait(node, ms=60000); click(node, count=2)
wait("shipments", ms=60000); click("shipments"); click("All Rows"); wait("Total rows: 1600", ms=60000)
"""
"""The tree opens an only child by itself: the server, the database and the schema."""

SITE = Site(
    APPLICATION,
    [
        Case(
            name="pgadmin-shipments",
            steps=sign_in("Email Address / Username", user=EMAIL) + _STEPS,
            records=postgres.shipments,
            left_out=["row numbers"],
        )
    ],
)
