"""Rooms with like names, and 140 expenses."""

import random
from datetime import date, timedelta
from typing import Any

from bench.apps.people import PEOPLE

SCHEMA = """
create table rooms (id integer primary key, name);
create table bookings (id integer primary key, room, day, starts, people, equipment, catering, purpose);
create table expenses (id integer primary key, day, person, category, amount, status);
create table budgets (id integer primary key, team, low, high, period, reason);
"""
_dice = random.Random(6)

ROOMS = [
    {"name": f"{name}{twin}"}
    for name in ("Alder", "Birch", "Cedar", "Elm", "Hazel", "Oak", "Rowan")
    for twin in (" annex", " 2", "")
]
EXPENSES: list[dict[str, Any]] = [
    {
        "id": number,
        "day": str(date(2025, 1, 1) + timedelta(number)),
        "person": _dice.choice(list(PEOPLE.values())[:4]),
        "category": _dice.choice(("Travel", "Travel", "Travel meals", "Books")),
        "amount": _dice.randint(8, 400),
        "status": _dice.choice(("waiting", "waiting", "approved")),
    }
    for number in range(1, 141)
]
RECORDS = {"rooms": ROOMS, "expenses": EXPENSES}
