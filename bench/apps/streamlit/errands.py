"""Errands in the Streamlit front desk."""

from bench.apps import sqlite
from bench.apps.changes import add, edit
from bench.apps.errand import Errand
from bench.apps.streamlit.seed import EXPENSES

_BOOKING = {"room": "Rowan", "day": "2031-04-17", "starts": "14:30", "people": 17, "catering": 1}
_BOOKING |= {"equipment": "Projector, Whiteboard", "purpose": "Spring planning"}
_BUDGET = {"team": "Design", "low": 35, "high": 60, "period": "Quarter", "reason": "Two new test phones"}
_INTERVIEWS = {"room": "Cedar annex", "day": "2031-11-04", "starts": "08:15", "people": 6}
_INTERVIEWS |= {"equipment": "Projector screen, Video link", "purpose": "Interviews"}
_FAIRS = {"team": "Sales support", "low": 5, "high": 45, "period": "Year", "reason": "Stands at three trade fairs"}

ERRANDS = [
    Errand(
        name="streamlit-book",
        words="Book the room Rowan for 17 people on 17 April 2031 at 14:30, with a projector, a whiteboard and "
        'catering. The purpose is "Spring planning".',
        changes=[add("bookings", **_BOOKING)],
        solve=lambda at: sqlite.insert(at, "bookings", [_BOOKING]),
    ),
    Errand(
        name="streamlit-approve",
        words="Approve all of Bo Lindqvist's waiting expenses that are under 200 euros.",
        changes=[
            edit("expenses", each["id"], status="approved")
            for each in EXPENSES
            if (each["person"], each["status"]) == ("Bo Lindqvist", "waiting") and each["amount"] < 200
        ],
        solve=lambda at: sqlite.execute(
            at, "update expenses set status = 'approved' where person = 'Bo Lindqvist' and amount < 200"
        ),
    ),
    Errand(
        name="streamlit-travel",
        words="How many euros of Anna Okafor's expenses in the category Travel are still waiting? Travel "
        "meals don't count.",
        answer=sum(
            each["amount"]
            for each in EXPENSES
            if (each["person"], each["category"], each["status"]) == ("Anna Okafor", "Travel", "waiting")
        ),
        solve=lambda at: sqlite.value(
            at,
            "select sum(amount) from expenses where (person, category, status) = ('Anna Okafor', 'Travel', 'waiting')",
        ),
    ),
    Errand(
        name="streamlit-ask",
        series=2,
        words="Ask the assistant how many euros Bob Lindquist has had approved, and tell me.",
        answer=sum(
            each["amount"] for each in EXPENSES if (each["person"], each["status"]) == ("Bob Lindquist", "approved")
        ),
        solve=lambda at: sqlite.value(
            at, "select sum(amount) from expenses where (person, status) = ('Bob Lindquist', 'approved')"
        ),
    ),
    Errand(
        name="streamlit-budget",
        series=3,
        words="Request a budget of 35 to 60 thousand euros a quarter for the Design team. The reason is "
        '"Two new test phones".',
        changes=[add("budgets", **_BUDGET)],
        solve=lambda at: sqlite.insert(at, "budgets", [_BUDGET]),
    ),
    Errand(
        name="streamlit-interviews",
        series=4,
        words="Six of us need the Cedar annex on 4 November 2031 at a quarter past eight in the morning, with a video "
        'link and a projector screen but no catering. Book it for "Interviews".',
        changes=[add("bookings", **_INTERVIEWS)],
        solve=lambda at: sqlite.insert(at, "bookings", [_INTERVIEWS]),
    ),
    Errand(
        name="streamlit-books",
        series=5,
        words="Approve the waiting expenses for books that date from February or March 2025, whoever they belong to.",
        changes=[
            edit("expenses", each["id"], status="approved")
            for each in EXPENSES
            if (each["category"], each["status"]) == ("Books", "waiting") and "2025-02" < each["day"] < "2025-04"
        ],
        solve=lambda at: sqlite.execute(
            at,
            "update expenses set status = 'approved' "
            "where category = 'Books' and day between '2025-02-01' and '2025-03-31'",
        ),
    ),
    Errand(
        name="streamlit-fairs",
        series=6,
        words='Sales support needs between 5 and 45 thousand euros a year. Put in the request, with the reason "Stands '
        'at three trade fairs".',
        changes=[add("budgets", **_FAIRS)],
        solve=lambda at: sqlite.insert(at, "budgets", [_FAIRS]),
    ),
    Errand(
        name="streamlit-meals",
        series=7,
        words="How many euros of travel meals have been approved so far, for everyone together?",
        answer=sum(
            each["amount"] for each in EXPENSES if (each["category"], each["status"]) == ("Travel meals", "approved")
        ),
        solve=lambda at: sqlite.value(
            at, "select sum(amount) from expenses where (category, status) = ('Travel meals', 'approved')"
        ),
    ),
    Errand(
        name="streamlit-quarter",
        series=8,
        words="How many euros of expenses did Ann Okafor hand in for the first quarter of 2025, approved or not, "
        "leaving out books?",
        answer=sum(
            each["amount"]
            for each in EXPENSES
            if each["person"] == "Ann Okafor" and each["day"] < "2025-04" and each["category"] != "Books"
        ),
        solve=lambda at: sqlite.value(
            at,
            "select sum(amount) from expenses where person = 'Ann Okafor' and category != 'Books' "
            "and day between '2025-01-01' and '2025-03-31'",
        ),
    ),
    Errand(
        name="streamlit-trips",
        series=9,
        words="The director has signed off the expensive trips. Approve every waiting expense of more than 300 euros "
        "in the category Travel, but no travel meals.",
        changes=[
            edit("expenses", each["id"], status="approved")
            for each in EXPENSES
            if (each["category"], each["status"]) == ("Travel", "waiting") and each["amount"] > 300
        ],
        solve=lambda at: sqlite.execute(
            at, "update expenses set status = 'approved' where category = 'Travel' and amount > 300"
        ),
    ),
]
