"""The order form in Gradio. It has no range, its toggle is a checkbox, and a time with no date goes in a text box."""

import os
from pathlib import Path

import gradio as gr
from order import COUNTRIES, SIZES, TOPPINGS, attachment, save


def submit(name, quantity, country, toppings, spiciness, day, hour, wrap, size, file):
    save(
        text=name,
        number=quantity,
        select=country,
        multiselect=toppings,
        slider=spiciness,
        date=day,
        time=hour,
        toggle=wrap,
        radio=size,
        upload=file and attachment(Path(file).name, Path(file).read_bytes()),
    )
    return "Saved"


with gr.Blocks(title="Order", analytics_enabled=False) as blocks:
    gr.Markdown("# Order")
    fields = [
        gr.Textbox(label="Name"),
        gr.Number(1, label="Quantity", minimum=0),
        gr.Dropdown(COUNTRIES, label="Country"),
        gr.Dropdown(TOPPINGS, label="Toppings", multiselect=True),
        gr.Slider(0, 100, 50, step=1, label="Spiciness"),
        gr.DateTime(label="Delivery date", include_time=False, type="string"),
        gr.Textbox(label="Delivery time", placeholder="HH:MM"),
        gr.Checkbox(True, label="Gift wrap"),
        gr.Radio(SIZES, value="Small", label="Size"),
        gr.File(label="Attachment"),
    ]
    gr.Button("Save").click(submit, fields, gr.Markdown())

blocks.launch(server_name=os.environ["HOST"], server_port=int(os.environ["PORT"]), share=False, ssr_mode=False)
