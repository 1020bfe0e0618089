"""Cities with like names, and 150 parcels."""

import random
from typing import Any

from bench.apps.people import PEOPLE

SCHEMA = """
create table cities (id integer primary key, name);
create table pickups (id integer primary key, recipient, city, kilos, service, extras, ready);
create table parcels (id integer primary key, recipient, city, kilos, fee, status);
create table claims (id integer primary key, parcel, faults, amount, urgent, story);
"""
_CITIES = ("Paris", "Parma", "Romford", "Rome", "Bern", "Bergen", "Porto Alegre", "Porto")
_dice = random.Random(7)

PARCELS: list[dict[str, Any]] = [
    {
        "id": number,
        "recipient": _dice.choice(list(PEOPLE.values())),
        "city": _dice.choice(_CITIES + ("Rome", "Porto") * 4),
        "kilos": _dice.randint(1, 30),
        "fee": _dice.randint(6, 80),
        "status": _dice.choice(("in depot", "in depot", "dispatched")),
    }
    for number in range(1, 151)
]
RECORDS = {"cities": [{"name": name} for name in _CITIES], "parcels": PARCELS}
