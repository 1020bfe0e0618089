"""Errands in the Gradio courier's office."""

from bench.apps import sqlite
from bench.apps.changes import add, edit
from bench.apps.errand import Errand
from bench.apps.gradio.seed import PARCELS

_PICKUP = {"recipient": "Ines Duarte", "city": "Rome", "kilos": 17, "service": "Express"}
_PICKUP |= {"extras": "Fragile, Signature", "ready": "2031-05-12 15:45:00"}
_CLAIM = {"parcel": "P-14", "faults": "Crushed, Wet", "amount": 82.5, "urgent": 1, "story": "Left out in the rain."}
_INSURED = {"recipient": "Emil Meier", "city": "Porto Alegre", "kilos": 26, "service": "Express plus"}
_INSURED |= {"extras": "Insurance", "ready": "2031-10-03 09:10:00"}
_OPENED = {"parcel": "P-132", "faults": "Late, Opened, Wet inside", "amount": 216.75, "story": "The seal was cut."}

ERRANDS = [
    Errand(
        name="gradio-pickup",
        words="Order an express pickup of 17 kilos for Ines Duarte in Rome. It is fragile, needs a signature, and is "
        "ready on 12 May 2031 at 15:45.",
        changes=[add("pickups", **_PICKUP)],
        solve=lambda at: sqlite.insert(at, "pickups", [_PICKUP]),
    ),
    Errand(
        name="gradio-dispatch",
        words="The van for Porto is here. Dispatch every parcel in the depot that is bound there and "
        "weighs 15 kilos or less.",
        changes=[
            edit("parcels", each["id"], status="dispatched")
            for each in PARCELS
            if (each["city"], each["status"]) == ("Porto", "in depot") and each["kilos"] <= 15
        ],
        solve=lambda at: sqlite.execute(
            at, "update parcels set status = 'dispatched' where city = 'Porto' and kilos <= 15"
        ),
    ),
    Errand(
        name="gradio-fees",
        words="What do the fees come to for the parcels to Rome that have been dispatched?",
        answer=sum(each["fee"] for each in PARCELS if (each["city"], each["status"]) == ("Rome", "dispatched")),
        solve=lambda at: sqlite.value(at, "select sum(fee) from parcels where city = 'Rome' and status = 'dispatched'"),
    ),
    Errand(
        name="gradio-claim",
        series=2,
        words="File an urgent claim of 82.50 euros for parcel P-14, which came wet and crushed. What "
        'happened: "Left out in the rain."',
        changes=[add("claims", **_CLAIM)],
        solve=lambda at: sqlite.insert(at, "claims", [_CLAIM]),
    ),
    Errand(
        name="gradio-ask",
        series=3,
        words="Ask the assistant how many euros would be refunded if parcel P-117 were lost, and tell me.",
        answer=next(each["kilos"] * 23 + each["fee"] for each in PARCELS if each["id"] == 117),
        solve=lambda at: sqlite.value(at, "select kilos * 23 + fee from parcels where id = 117"),
    ),
    Errand(
        name="gradio-weight",
        series=4,
        words="How many kilos in all are Anna Okafor's parcels for Porto that are still in the depot?",
        answer=sum(
            each["kilos"]
            for each in PARCELS
            if (each["recipient"], each["city"], each["status"]) == ("Anna Okafor", "Porto", "in depot")
        ),
        solve=lambda at: sqlite.value(
            at, "select sum(kilos) from parcels where (recipient, city, status) = ('Anna Okafor', 'Porto', 'in depot')"
        ),
    ),
    Errand(
        name="gradio-recipients",
        series=5,
        words="Dispatch all the parcels for Rome that are still in the depot and are addressed to Bob Lindquist or "
        "Dara Novak.",
        changes=[
            edit("parcels", each["id"], status="dispatched")
            for each in PARCELS
            if (each["city"], each["status"]) == ("Rome", "in depot")
            and each["recipient"] in ("Bob Lindquist", "Dara Novak")
        ],
        solve=lambda at: sqlite.execute(
            at,
            "update parcels set status = 'dispatched' "
            "where city = 'Rome' and recipient in ('Bob Lindquist', 'Dara Novak')",
        ),
    ),
    Errand(
        name="gradio-insured",
        series=6,
        words="A parcel of 26 kilos for Emil Meier in Porto Alegre will be ready on 3 October 2031 at ten past nine in "
        "the morning. Have it picked up, insured and by express plus.",
        changes=[add("pickups", **_INSURED)],
        solve=lambda at: sqlite.insert(at, "pickups", [_INSURED]),
    ),
    Errand(
        name="gradio-valuable",
        series=7,
        words="Of the parcels in the depot for Bern and for Porto Alegre, dispatch those whose fee is 40 euros or "
        "more.",
        changes=[
            edit("parcels", each["id"], status="dispatched")
            for each in PARCELS
            if each["city"] in ("Bern", "Porto Alegre") and each["status"] == "in depot" and each["fee"] >= 40
        ],
        solve=lambda at: sqlite.execute(
            at, "update parcels set status = 'dispatched' where city in ('Bern', 'Porto Alegre') and fee >= 40"
        ),
    ),
    Errand(
        name="gradio-opened",
        series=8,
        words="Parcel P-132 turned up late, opened and wet inside. Claim 216.75 euros for it. It isn't urgent, and "
        'what happened is "The seal was cut."',
        changes=[add("claims", **_OPENED)],
        solve=lambda at: sqlite.insert(at, "claims", [_OPENED]),
    ),
    Errand(
        name="gradio-heavy",
        series=9,
        words="How many of the parcels that are still in the depot weigh more than 18 kilos and go to Rome or Bergen?",
        answer=sum(
            each["city"] in ("Rome", "Bergen") and each["kilos"] > 18 and each["status"] == "in depot"
            for each in PARCELS
        ),
        solve=lambda at: sqlite.value(
            at, "select count(*) from parcels where city in ('Rome', 'Bergen') and kilos > 18 and status = 'in depot'"
        ),
    ),
]
