"""The order form in NiceGUI. Its sliders and radios take no label, so each has one above it."""

import os

from nicegui import ui
from order import COUNTRIES, SIZES, TOPPINGS, attachment, save


@ui.page("/")
def page():
    file = None

    async def receive(event):
        nonlocal file
        file = attachment(event.file.name, await event.file.read())

    def submit():
        save(
            text=name.value,
            number=quantity.value,
            select=country.value,
            multiselect=toppings.value,
            slider=spiciness.value,
            range=[prices.value["min"], prices.value["max"]],
            date=day.value,
            time=hour.value,
            toggle=wrap.value,
            radio=size.value,
            upload=file,
        )
        ui.notify("Saved")

    with ui.column(align_items="stretch").classes("w-96"):
        name = ui.input("Name")
        quantity = ui.number("Quantity", value=1, min=0)
        country = ui.select(COUNTRIES, label="Country")
        toppings = ui.select(TOPPINGS, label="Toppings", multiple=True, value=[]).props("use-chips")
        ui.label("Spiciness")
        spiciness = ui.slider(min=0, max=100, value=50).props("label")
        ui.label("Price range")
        prices = ui.range(min=0, max=100, value={"min": 40, "max": 60}).props("label")
        day = ui.date_input("Delivery date")
        hour = ui.time_input("Delivery time")
        wrap = ui.switch("Gift wrap", value=True)
        ui.label("Size")
        size = ui.radio(SIZES, value="Small").props("inline")
        ui.upload(label="Attachment", auto_upload=True, on_upload=receive)
        ui.button("Save", on_click=submit)


ui.run(host=os.environ["HOST"], port=int(os.environ["PORT"]), title="Order", show=False, reload=False)
