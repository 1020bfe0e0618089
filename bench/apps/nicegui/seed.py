"""Suppliers with like names, and 120 plants."""

import itertools
import random
from typing import Any

SCHEMA = """
create table suppliers (id integer primary key, name);
create table plants (id integer primary key, name, supplier, house, pots);
create table orders (id integer primary key, plant, trays, arrives, packing, call_first, note);
create table climates (id integer primary key, houses, coldest, warmest, watering, shade);
"""
_SUPPLIERS = ("Greenleaf & Sons", "Greenleaf", "Fernhill", "Fern Hall")
_KINDS = ("Basil", "Mint", "Sage", "Thyme", "Fern", "Ivy", "Aster", "Dahlia", "Poppy", "Tulip", "Viola", "Lupin")
_SORTS = ("dwarf", "dwarf red", "red", "white", "giant", "early", "late", "wild", "silver", "golden")
_dice = random.Random(8)

PLANTS: list[dict[str, Any]] = [
    {
        "id": number,
        "name": f"{kind}, {sort}",
        "supplier": _dice.choice(_SUPPLIERS),
        "house": _dice.choice(("House 1", "House 1", "House 2", "House 11", "House 12")),
        "pots": _dice.randint(2, 180),
    }
    for number, (kind, sort) in enumerate(itertools.product(_KINDS, _SORTS), 1)
]
RECORDS = {"suppliers": [{"name": name} for name in _SUPPLIERS], "plants": PLANTS}
