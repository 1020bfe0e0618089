"""Errands in the NiceGUI greenhouse."""

import re

from bench.apps import sqlite
from bench.apps.changes import add, edit
from bench.apps.errand import Errand
from bench.apps.nicegui.seed import PLANTS

_ORDER = {"plant": "Viola, dwarf", "trays": 23, "arrives": "2031-04-09", "packing": "Paper", "call_first": 1}
_CLIMATE = {"houses": "House 1, House 12", "coldest": 14, "warmest": 27, "watering": "06:45", "shade": "Half shade"}
_POPPIES = {"plant": "Poppy, red", "trays": 38, "arrives": "2031-09-22", "packing": "Paper lined"}
_WINTER = {"houses": "House 11, House 12, House 2", "coldest": 4, "warmest": 13}
_WINTER |= {"watering": "17:20", "shade": "Full shade"}
_KEEP_DRY = re.compile(r"(<div>|<p>)?<(b|strong)>Keep them dry\.(<br>)?</\2>(<br>)?(</div>|</p>)?")

ERRANDS = [
    Errand(
        name="nicegui-order",
        words="Order 23 trays of the dwarf viola, packed in paper, to arrive on 9 April 2031. They should call before "
        'delivery. The note for the driver is "Use the back gate."',
        changes=[add("orders", **_ORDER, note=re.compile(r"(<div>|<p>)?Use the back gate\.(<br>)?(</div>|</p>)?"))],
        solve=lambda at: sqlite.insert(at, "orders", [_ORDER | {"note": "Use the back gate."}]),
    ),
    Errand(
        name="nicegui-move",
        words="Move all the plants from the supplier Greenleaf that are now in House 1 to House 12.",
        changes=[
            edit("plants", each["id"], house="House 12")
            for each in PLANTS
            if (each["supplier"], each["house"]) == ("Greenleaf", "House 1")
        ],
        solve=lambda at: sqlite.execute(
            at, "update plants set house = 'House 12' where supplier = 'Greenleaf' and house = 'House 1'"
        ),
    ),
    Errand(
        name="nicegui-pots",
        words="How many pots from the supplier Fernhill stand in House 1?",
        answer=sum(each["pots"] for each in PLANTS if (each["supplier"], each["house"]) == ("Fernhill", "House 1")),
        solve=lambda at: sqlite.value(
            at, "select sum(pots) from plants where supplier = 'Fernhill' and house = 'House 1'"
        ),
    ),
    Errand(
        name="nicegui-climate",
        series=2,
        words="Save a climate programme for houses 1 and 12: between 14 and 27 degrees, half shade, and "
        "watering at 06:45.",
        changes=[add("climates", **_CLIMATE)],
        solve=lambda at: sqlite.insert(at, "climates", [_CLIMATE]),
    ),
    Errand(
        name="nicegui-ask",
        series=3,
        words="How many litres of water does the adviser expect House 11 to need next week?",
        answer=sum(each["pots"] * 3 for each in PLANTS if each["house"] == "House 11"),
        solve=lambda at: sqlite.value(at, "select sum(pots) * 3 from plants where house = 'House 11'"),
    ),
    Errand(
        name="nicegui-gather",
        series=4,
        words="Every plant from Fern Hall of which we have fewer than 70 pots should stand in House 2. Move them "
        "there.",
        changes=[
            edit("plants", each["id"], house="House 2")
            for each in PLANTS
            if each["supplier"] == "Fern Hall" and each["pots"] < 70 and each["house"] != "House 2"
        ],
        solve=lambda at: sqlite.execute(
            at, "update plants set house = 'House 2' where supplier = 'Fern Hall' and pots < 70"
        ),
    ),
    Errand(
        name="nicegui-plenty",
        series=5,
        words="Of how many of the plants from Greenleaf & Sons do we have more than 100 pots?",
        answer=sum(each["supplier"] == "Greenleaf & Sons" and each["pots"] > 100 for each in PLANTS),
        solve=lambda at: sqlite.value(
            at, "select count(*) from plants where supplier = 'Greenleaf & Sons' and pots > 100"
        ),
    ),
    Errand(
        name="nicegui-empty",
        series=6,
        words="House 11 is getting a new roof, so empty it. Plants of which we have 100 pots or more go to House 1, "
        "and the rest to House 12.",
        changes=[
            edit("plants", each["id"], house="House 1" if each["pots"] >= 100 else "House 12")
            for each in PLANTS
            if each["house"] == "House 11"
        ],
        solve=lambda at: sqlite.execute(
            at, "update plants set house = iif(pots >= 100, 'House 1', 'House 12') where house = 'House 11'"
        ),
    ),
    Errand(
        name="nicegui-poppies",
        series=7,
        words="We need 38 trays of the red poppy on 22 September 2031, in paper lined packing. Order them, with the "
        'note "Keep them dry." for the driver, all in bold. There is no need to call first.',
        changes=[add("orders", **_POPPIES, note=_KEEP_DRY)],
        solve=lambda at: sqlite.insert(at, "orders", [_POPPIES | {"note": "<b>Keep them dry.</b>"}]),
    ),
    Errand(
        name="nicegui-winter",
        series=8,
        words="For the winter, every house but House 1 should stay fully shaded, no colder than 4 degrees and no "
        "warmer than 13, and be watered at twenty past five in the afternoon. Set that up as one programme.",
        changes=[add("climates", **_WINTER)],
        solve=lambda at: sqlite.insert(at, "climates", [_WINTER]),
    ),
    Errand(
        name="nicegui-show",
        series=9,
        words="We are putting on a show of silver and golden plants in House 11. Bring all of those sorts there, "
        "except the ones from Fernhill, which stay where they are.",
        changes=[
            edit("plants", each["id"], house="House 11")
            for each in PLANTS
            if each["name"].endswith(("silver", "golden"))
            and each["supplier"] != "Fernhill"
            and each["house"] != "House 11"
        ],
        solve=lambda at: sqlite.execute(
            at,
            "update plants set house = 'House 11' "
            "where (name like '%silver' or name like '%golden') and supplier != 'Fernhill'",
        ),
    ),
]
