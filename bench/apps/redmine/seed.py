"""Two projects with like names, 160 issues and 240 time entries. seed.rb stores them."""

import itertools
import random
from datetime import date, timedelta
from typing import Any

from bench.apps.application import PASSWORD, USER
from bench.apps.people import PEOPLE

_WORK = ("Inspect", "Repair", "Repaint", "Replace", "Measure", "Certify", "Clean", "Order parts for")
_THINGS = ("ramp", "gangway", "ticket gate", "fuel pump", "life raft")
_PIERS = ("pier 1", "pier 2", "pier 11", "pier 12")
_dice = random.Random(2)

ISSUES: list[dict[str, Any]] = [
    {
        "id": number,
        "subject": f"{work} the {thing} at {pier}",
        "project": _dice.choice(("Ferry",) * 5 + ("Ferry 2",)),
        "tracker": _dice.choice(("Bug", "Bug", "Bug", "Feature", "Support")),
        "status": _dice.choice(("New", "New", "In Progress", "In Progress", "Closed")),
        "assignee": _dice.choice(("bo", "bob", "bob", "bob", "bob", "ann", "anna", "chen")),
        "version": _dice.choice(("v2", "v2.1", "v3")),
        "estimate": _dice.randint(1, 16),
    }
    for number, (work, thing, pier) in enumerate(itertools.product(_WORK, _THINGS, _PIERS), 1)
]
TIMES: list[dict[str, Any]] = [
    {
        "issue": _dice.choice(ISSUES),
        "user": _dice.choice(("bo", "bob", "ann", "anna")),
        "activity": _dice.choice(("Design", "Development", "Development")),
        "day": str(date(2025, 2, 1) + timedelta(_dice.randrange(89))),
        "hours": _dice.randint(1, 24) / 4,
    }
    for _ in range(240)
]
RECORDS = {"user": USER, "password": PASSWORD, "people": PEOPLE, "issues": ISSUES, "times": TIMES}
