"""pgAdmin's View Data: a grid in a frame, that is virtual both ways and has pages of 1,000 rows."""

from bench.apps.pgadmin import APPLICATION, EMAIL, postgres
from bench.lists.case import Case, Site, sign_in

_STEPS = """\
click("Servers", count=2)
"""

SITE = Site(
    APPLICATION,
    [
        Case(
            name="pgadmin-shipments",
            steps=sign_in("Email Address / Username", user=EMAIL) + _STEPS,
            records=postgres.shipments,
        )
    ],
)
