"""A greenhouse. It runs in NiceGUI's environment, not ours."""

import os

from nicegui import run, ui

from bench.apps import ledger

HOUSES = ["House 1", "House 2", "House 11", "House 12"]


def frame(title: str) -> None:
    with ui.header():
        for name, path in (("Plants", "/"), ("Order", "/order"), ("Climate", "/climate"), ("Adviser", "/adviser")):
            ui.link(name, path).classes("text-white")
    ui.markdown(f"# {title}")


async def work(button: ui.button, outcome: str) -> None:
    button.props("loading")
    await run.io_bound(ledger.work)
    button.props(remove="loading")
    ui.notify(outcome, type="positive")


def names(table: str) -> list[str]:
    return [each["name"] for each in ledger.read(f"select name from {table}")]


@ui.page("/")
def plants() -> None:
    def show() -> None:
        table.rows = ledger.read("select * from plants where ? in ('Any', supplier)", supplier.value)
        table.selected = []

    async def move() -> None:
        ids = [row["id"] for row in table.selected]
        ledger.update("plants", ids, house=house.value)
        await work(confirm, f"Moved: {len(ids)}.")
        dialog.close()
        show()

    frame("Plants")
    with ui.row():
        supplier = ui.select(["Any", *names("suppliers")], label="Supplier", value="Any", on_change=show).classes(
            "w-56"
        )
        ui.button("Move selected", on_click=lambda: dialog.open())
    columns = [
        {"name": name, "field": name, "label": name.title(), "sortable": True}
        for name in ("name", "supplier", "house", "pots")
    ]
    table = ui.table(columns=columns, rows=[], selection="multiple", pagination=10).classes("w-full")
    table.props(':rows-per-page-options="[10, 20]"')
    with ui.dialog() as dialog, ui.card():
        house = ui.select(HOUSES, label="Move to", value=HOUSES[0]).classes("w-56")
        with ui.row():
            ui.button("Cancel", on_click=dialog.close).props("flat")
            confirm = ui.button("Move", on_click=move)
    show()


@ui.page("/order")
def order() -> None:
    async def send() -> None:
        if not (plant.value and arrives.value):
            ui.notify("An order needs a plant and a day.", type="negative")
            return
        details = {
            "arrives": arrives.value,
            "packing": packing.value,
            "call_first": call_first.value,
            "note": note.value,
        }
        number = ledger.insert("orders", plant=plant.value, trays=trays.value, **details)
        await work(button, f"Order {number} is placed.")

    frame("Order")
    plant = ui.select(names("plants"), label="Plant", with_input=True).classes("w-96")
    ui.label("Trays")
    trays = ui.slider(min=1, max=50, value=1).props("label-always").classes("w-96")
    arrives = ui.date_input("Arrives on")
    packing = ui.radio(["Plastic", "Paper lined", "Paper"], value="Plastic").props("inline")
    call_first = ui.switch("Call before delivery")
    note = ui.editor(placeholder="Note for the driver").classes("w-full")
    button = ui.button("Place order", on_click=send)


@ui.page("/climate")
def climate() -> None:
    async def save() -> None:
        limits = {"coldest": degrees.value["min"], "warmest": degrees.value["max"]}
        ledger.insert(
            "climates", houses=", ".join(sorted(houses.value)), watering=watering.value, shade=shade.value, **limits
        )
        await work(button, "The programme is saved.")

    frame("Climate")
    houses = ui.select(HOUSES, label="Houses", multiple=True, value=[]).props("use-chips").classes("w-96")
    ui.label("Temperature in °C")
    degrees = ui.range(min=0, max=40, value={"min": 10, "max": 20}).props("label-always").classes("w-96")
    watering = ui.time_input("Water at", value="08:00")
    shade = ui.toggle(["No shade", "Half shade", "Full shade"], value="No shade")
    button = ui.button("Save programme", on_click=save)


@ui.page("/adviser")
def adviser() -> None:
    async def ask() -> None:
        ledger.insert("questions", text=house.value)
        (stock,) = ledger.read("select count(*) as sorts, total(pots) as pots from plants where house = ?", house.value)
        words = ledger.stream(
            f"{house.value} holds {stock['sorts']} sorts of plant. I have gone through them pot by pot, and allowed "
            f"for the warm weather that is forecast. Next week it will need {stock['pots'] * 3:.0f} litres of water."
        )
        advice.text = ""
        while word := await run.io_bound(next, words, None):
            advice.text += word

    frame("Adviser")
    house = ui.select(HOUSES, label="House", value=HOUSES[0]).classes("w-56")
    ui.button("Estimate water", on_click=ask)
    advice = ui.label()


ui.run(host=os.environ["HOST"], port=int(os.environ["PORT"]), title="Greenhouse", show=False, reload=False)
