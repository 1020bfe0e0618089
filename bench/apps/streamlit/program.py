"""An office's front desk. It runs in Streamlit's environment, not ours."""

import math
from datetime import time

import streamlit as st

from bench.apps import ledger
from bench.apps.people import PEOPLE

PAGE_SIZE = 10


def rooms() -> None:
    st.title("Book a room")
    with st.form("booking"):
        room = st.selectbox("Room", [each["name"] for each in ledger.read("select name from rooms")])
        day = st.date_input("Day", "2031-03-03")
        starts = st.time_input("Starts at", time(9))
        people = st.slider("People", 1, 40)
        equipment = st.multiselect("Equipment", ["Projector screen", "Projector", "Whiteboard", "Video link"])
        catering = st.toggle("Catering")
        purpose = st.text_input("Purpose")
        if st.form_submit_button("Book"):
            details = {"people": people, "equipment": ", ".join(sorted(equipment)), "catering": catering}
            number = ledger.insert(
                "bookings", room=room, day=str(day), starts=f"{starts:%H:%M}", purpose=purpose, **details
            )
            with st.spinner("Booking"):
                ledger.work()
            st.success(f"Booking {number} is confirmed.")


def expenses() -> None:
    st.title("Expenses")
    left, middle, right = st.columns(3)
    person = left.selectbox("Person", ["Anyone", *PEOPLE.values()])
    status = middle.radio("Status", ["any", "waiting", "approved"], horizontal=True)
    found = ledger.read("select * from expenses where ? in ('Anyone', person) and ? in ('any', status)", person, status)
    pages = max(1, math.ceil(len(found) / PAGE_SIZE))
    page = right.number_input("Page", 1, pages, key=f"page {person} {status}")
    st.caption(f"{len(found)} expenses, page {page} of {pages}")
    if notice := st.session_state.pop("notice", None):
        st.success(notice)
    with st.form("approval", clear_on_submit=True):
        ticked = []
        for each in found[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
            label = "E-{id}, {day}, {person}, {category}, €{amount}, {status}".format(**each)
            if st.checkbox(label, disabled=each["status"] != "waiting"):
                ticked.append(each["id"])
        if st.form_submit_button("Approve ticked"):
            ledger.update("expenses", ticked, status="approved")
            with st.spinner("Approving"):
                ledger.work()
            st.session_state["notice"] = f"Approved: {len(ticked)}."
            st.rerun()


def budgets() -> None:
    st.title("Budgets")

    @st.dialog("Request a budget")
    def request() -> None:
        team = st.selectbox("Team", ["Design systems", "Design", "Sales", "Sales support"], index=None)
        low, high = st.slider("Thousands of euros", 0, 100, (10, 20), step=5)
        period = st.segmented_control("Period", ["Month", "Quarter", "Year"], default="Month")
        reason = st.text_area("Reason")
        if st.button("Send request", disabled=team is None):
            ledger.insert("budgets", team=team, low=low, high=high, period=period, reason=reason)
            with st.spinner("Sending"):
                ledger.work()
            st.rerun()

    if st.button("New request"):
        request()
    if requests := ledger.read("select * from budgets"):
        st.dataframe(requests, hide_index=True)
    else:
        st.info("No budget has been requested.")


def assistant() -> None:
    st.title("Assistant")
    st.caption("Ask how much a colleague has had approved, giving the full name.")
    if question := st.chat_input("Your question"):
        ledger.insert("questions", text=question)
        st.chat_message("user").write(question)
        st.chat_message("assistant").write_stream(ledger.stream(_answer(question)))


def _answer(question: str) -> str:
    person = next((name for name in PEOPLE.values() if name.lower() in question.lower()), None)
    if person is None:
        return "I need a colleague's full name."
    claims = ledger.read("select amount, status from expenses where person = ?", person)
    approved = sum(each["amount"] for each in claims if each["status"] == "approved")
    return (
        f"{person} has handed in {len(claims)} expenses, which come to {sum(each['amount'] for each in claims)} euros. "
        f"Some of them are still waiting for a decision, so I left those out. That leaves {approved} euros approved."
    )


st.navigation([st.Page(page, title=page.__name__.title()) for page in (rooms, expenses, budgets, assistant)]).run()
