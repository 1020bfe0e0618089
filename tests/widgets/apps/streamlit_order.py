"""The order form in Streamlit, with a button whose handler is slow and one whose answer is streamed."""

import time

import streamlit as st
from order import COUNTRIES, SIZES, TOPPINGS, attachment, save

ANSWER = "Your order leaves the kitchen at noon, crosses the river by bicycle, and reaches your door before one."


def words():
    for word in ANSWER.split():
        yield f"{word} "
        time.sleep(0.1)


st.title("Order")
name = st.text_input("Name")
quantity = st.number_input("Quantity", min_value=0, value=1)
country = st.selectbox("Country", COUNTRIES)
toppings = st.multiselect("Toppings", TOPPINGS)
spiciness = st.slider("Spiciness", 0, 100, 50)
prices = st.slider("Price range", 0, 100, (40, 60))
day = st.date_input("Delivery date", value=None)
hour = st.time_input("Delivery time", value=None)
wrap = st.toggle("Gift wrap")
size = st.radio("Size", SIZES)
file = st.file_uploader("Attachment")

if st.button("Save"):
    save(
        text=name,
        number=quantity,
        select=country,
        multiselect=toppings,
        slider=spiciness,
        range=prices,
        date=day and day.isoformat(),
        time=hour and hour.isoformat("minutes"),
        toggle=wrap,
        radio=size,
        upload=file and attachment(file.name, file.getvalue()),
    )
    st.success("Saved")

if st.button("Get a quote"):
    time.sleep(2)
    st.write(f"The quote is {quantity * 12} euros.")

if st.button("Ask the assistant"):
    st.write_stream(words)
