"""Work in Flask-Admin, whose forms end in a bar of buttons: three kinds of Save, and Cancel."""

from bench.apps.changes import add, edit, remove
from bench.upgrades.job import Job
from bench.upgrades.releases import Module, Upgrade
from surefoot import check, click, dialog, fill, press, select, text, uncheck

_CUSTOMERS, _CARS, _PARTS = "/admin/customer/", "/admin/car/", "/admin/part/"
_CREATED, _SAVED = text("successfully created"), text("successfully saved")
_SAVE = click("Save", role="button")

_JOBS = (
    Job(
        "flask-add-customer",
        "/admin/",
        [click("Customer"), click("Create"), fill("Name", "Noor Aziz"), fill("Town", "York"), _SAVE],
        _CREATED,
        [add("customer", name="Lena Berg", town="York")],
        recorded={"name": "Noor Aziz"},
        replayed={"name": "Lena Berg"},
    ),
    Job(
        "flask-move-customer",
        _CUSTOMERS,
        [click("Edit Record", row="Omar Haddad"), fill("Town", "Hull"), _SAVE],
        _SAVED,
        [edit("customer", 1, town="Hull")],
        recorded={"customer": "Omar Haddad"},
        replayed={"customer": "Ines Vidal"},
    ),
    Job(
        "flask-add-two-customers",
        f"{_CUSTOMERS}new/",
        [fill("Name", "Tom Reed"), click("Save and Add Another"), fill("Name", "Una Reed"), _SAVE],
        _CREATED,
        [add("customer", name="Tom Reed"), add("customer", name="Una Reed")],
    ),
    Job(
        "flask-cancel-then-save",
        _CUSTOMERS,
        [
            click("Edit Record", row="Chen Wei"), fill("Town", "Bath"), click("Cancel"),
            click("Edit Record", row="Yuki Mori"), uncheck("Newsletter"), _SAVE,
        ],
        _SAVED,
        [edit("customer", 4, newsletter=0)],
    ),
    Job(
        "flask-add-car",
        _CARS,
        [click("Create"), select("css=#owner", "Chen Wei"), fill("Plate", "ZX 900"), fill("Mileage", "120"), _SAVE],
        _CREATED,
        [add("car", plate="ZX 900", mileage=120, owner_id=5)],
    ),
    Job(
        "flask-restock-in-dialog",
        _PARTS,
        [click("Edit Record", row="Oil filter"), fill("Stock", "40"), _SAVE],
        _SAVED,
        [edit("part", 2, stock=40)],
    ),
    Job(
        "flask-search-and-subscribe",
        _CUSTOMERS,
        [fill("css=[name=search]", "Chen"), press("Enter"), click("Edit Record"), check("Newsletter"), _SAVE],
        _SAVED,
        [edit("customer", 5, newsletter=1)],
        held_back=True,
    ),
    Job(
        "flask-note-and-continue",
        _CARS,
        [click("Edit Record", row="LM 220"), fill("Notes", "Brakes squeal"), click("Save and Continue Editing")],
        _SAVED,
        [edit("car", 1, notes="Brakes squeal")],
        recorded={"plate": "LM 220"},
        replayed={"plate": "KT 104"},
        held_back=True,
    ),
    Job(
        "flask-add-part-in-dialog",
        _PARTS,
        [click("Create"), fill("Name", "Fan belt"), fill("Stock", "3"), _SAVE],
        _CREATED,
        [add("part", name="Fan belt", stock=3)],
        held_back=True,
    ),
    Job(
        "flask-delete-car",
        _CARS,
        [click("Delete record", row="PR 731"), dialog(accept=True)],
        text("successfully deleted"),
        [remove("car", 4)],
    ),
)  # fmt: skip

UPGRADE = Upgrade(
    name="flask",
    package="flask-admin",
    site=Module("garage", stray="update part set stock = 0"),
    sign_in=None,
    queries={},
    skipped="",
    volatile="id",
    jobs=_JOBS,
)
