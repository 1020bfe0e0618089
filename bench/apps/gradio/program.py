"""A courier's office. It runs in Gradio's environment, not ours."""

import itertools
import math
import os
import re
from collections.abc import Iterator

import gradio as gr

from bench.apps import ledger

PAGE_SIZE = 10
CITIES = [each["name"] for each in ledger.read("select name from cities")]


def order_pickup(recipient: str, city: str, kilos: int, service: str, extras: list[str], ready: str | None) -> str:
    if not (recipient and ready):
        raise gr.Error("A pickup needs a recipient, and a time when it is ready.")
    details = {"kilos": kilos, "service": service, "extras": ", ".join(sorted(extras)), "ready": ready}
    number = ledger.insert("pickups", recipient=recipient, city=city, **details)
    ledger.work()
    return f"Pickup {number} is ordered."


def list_parcels(city: str, page: int) -> tuple[int, str, list[list[object]], gr.CheckboxGroup]:
    found = ledger.read("select * from parcels where ? in ('Any', city)", city)
    pages = max(1, math.ceil(len(found) / PAGE_SIZE))
    page = min(max(page, 1), pages)
    shown = found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    table = [[f"P-{each['id']}", *list(each.values())[1:]] for each in shown]
    choices = [(f"P-{each['id']}", each["id"]) for each in shown if each["status"] == "in depot"]
    return page, f"{len(found)} parcels, page {page} of {pages}", table, gr.CheckboxGroup(choices, value=[])


def dispatch(ticked: list[int]) -> str:
    ledger.update("parcels", ticked, status="dispatched")
    ledger.work()
    return f"Dispatched: {len(ticked)}."


def file_claim(parcel: str | None, faults: list[str], amount: float, urgent: bool, story: str) -> str:
    if not parcel:
        raise gr.Error("Choose a parcel.")
    number = ledger.insert(
        "claims", parcel=parcel, faults=", ".join(sorted(faults)), amount=amount, urgent=urgent, story=story
    )
    ledger.work()
    return f"Claim {number} is filed."


def answer(question: str, _history: object) -> Iterator[str]:
    ledger.insert("questions", text=question)
    named = re.search(r"\d+", question)
    text = "I need the number of one of our parcels."
    for parcel in ledger.read("select * from parcels where id = ?", named[0]) if named else ():
        text = (
            "Parcel P-{id} weighs {kilos} kilos, and its fee was {fee} euros. Our terms cover a loss by weight, and "
            "we pay the fee back on top of that. Taken together, we would refund {refund} euros if it were lost."
        ).format(**parcel, refund=parcel["kilos"] * 23 + parcel["fee"])
    yield from itertools.accumulate(ledger.stream(text))


def pickup_tab() -> None:
    fields = [
        gr.Textbox(label="Recipient"),
        gr.Dropdown(CITIES, value=CITIES[0], label="City"),
        gr.Slider(1, 30, value=1, step=1, label="Kilos"),
        gr.Radio(["Standard", "Express", "Express plus"], value="Standard", label="Service"),
        gr.CheckboxGroup(["Signature", "Insurance", "Fragile"], label="Extras"),
        gr.DateTime(label="Ready at", type="string"),
    ]
    gr.Button("Order pickup", variant="primary").click(order_pickup, fields, gr.Textbox(label="Result"))


def parcels_tab(office: gr.Blocks) -> None:
    page = gr.State(1)
    city = gr.Dropdown(["Any", *CITIES], value="Any", label="Bound for")
    with gr.Row():
        previous, caption, following = gr.Button("Previous"), gr.Markdown(), gr.Button("Next")
    table = gr.Dataframe(headers=["Parcel", "Recipient", "City", "Kilos", "Fee", "Status"], interactive=False)
    ticked = gr.CheckboxGroup([], label="To dispatch")
    listing = [page, caption, table, ticked]
    gr.on([office.load, city.change], lambda name: list_parcels(name, 1), city, listing)
    previous.click(lambda name, number: list_parcels(name, number - 1), [city, page], listing)
    following.click(lambda name, number: list_parcels(name, number + 1), [city, page], listing)
    sent = gr.Button("Dispatch ticked", variant="primary").click(dispatch, ticked, gr.Textbox(label="Outcome"))
    sent.then(list_parcels, [city, page], listing)


def claims_tab() -> None:
    fields = [
        gr.Dropdown([f"P-{each['id']}" for each in ledger.read("select id from parcels")], value=None, label="Parcel"),
        gr.Dropdown(["Wet inside", "Wet", "Crushed", "Opened", "Late"], value=[], multiselect=True, label="Faults"),
        gr.Number(0, label="Amount in euros"),
        gr.Checkbox(label="Urgent"),
    ]
    with gr.Accordion("More details", open=False):
        fields.append(gr.Textbox(label="What happened", lines=3))
    gr.Button("File claim", variant="primary").click(file_claim, fields, gr.Textbox(label="Receipt"))


with gr.Blocks(title="Courier office", analytics_enabled=False) as blocks:
    gr.Markdown("# Courier office")
    with gr.Tab("Pickup"):
        pickup_tab()
    with gr.Tab("Parcels"):
        parcels_tab(blocks)
    with gr.Tab("Claims"):
        claims_tab()
    with gr.Tab("Assistant"):
        gr.ChatInterface(answer, description="Ask what we would refund for a lost parcel.", analytics_enabled=False)

blocks.launch(server_name=os.environ["HOST"], server_port=int(os.environ["PORT"]), share=False, ssr_mode=False)
