"""A festival with 144 events, and 90 venues with like names."""

import itertools
import random
from typing import Any

from bench.apps.application import PASSWORD, USER

_NAMES = ("Harbour", "Harbour View", "Old Mill", "New Mill", "Park", "Parkside", "Castle", "Canal", "Market", "Union")
_NAMES += ("North", "Station", "Abbey", "Garden", "River")
_KINDS = ("Hall", "Hall 2", "Studio", "Theatre", "Stage", "Club")
_SUBJECTS = ("Jazz", "Folk", "Brass", "Choir", "Opera", "Poetry", "Puppet", "Dance", "Film", "Drum", "Piano", "Circus")
_FORMS = ("night", "workshop", "matinee", "talk")
_dice = random.Random(5)

VENUES: list[dict[str, Any]] = [
    {
        "id": number,
        "name": f"{name} {kind}",
        "city": _dice.choice(("Bergen", "Berlin", "Bern", "Bern")),
        "seats": _dice.randint(40, 900),
        "step_free": _dice.random() < 0.6,
    }
    for number, (name, kind) in enumerate(itertools.product(_NAMES, _KINDS), 1)
]
EVENTS: list[dict[str, Any]] = [
    {
        "id": number,
        "section": "Events",
        "title": f"{subject} {form} {part}",
        "starts": f"2031-07-{_dice.randint(1, 28):02} {_dice.randint(10, 21)}:00",
        "venue_id": _dice.choice(VENUES)["id"],
        "price": _dice.randint(5, 60),
        "body": "<p>Doors open half an hour early.</p>",
    }
    for number, (part, subject, form) in enumerate(itertools.product(("I", "II", "III"), _SUBJECTS, _FORMS), 6)
]
RECORDS = {
    "user": USER,
    "password": PASSWORD,
    "venues": VENUES,
    "sections": ["Events", "Events archive", "Events archive 2024"],
    "events": EVENTS,
}
