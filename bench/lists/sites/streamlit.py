"""Streamlit's data frame, which is drawn on a canvas, and a list of boxes that a number field pages."""

from bench.apps import sqlite
from bench.apps.application import Instance
from bench.apps.changes import Record
from bench.apps.streamlit import APPLICATION
from bench.lists.case import Case, Site


def _add_budgets(instance: Instance) -> None:
    budgets = [
        {
            "team": ("Design systems", "Design", "Sales", "Sales support")[number % 4],
            "low": number % 9 * 5,
            "high": 50 + number % 11 * 5,
            "period": ("Month", "Quarter", "Year")[number % 3],
            "reason": f"Trade fair {number * 7}",
        }
        for number in range(1, 131)
    ]
    sqlite.insert(instance, "budgets", budgets)


def _expenses(instance: Instance) -> list[Record]:
    return sqlite.rows(
        instance, "select 'E-' || id as number, day, person, category, '€' || amount as amount, status from expenses"
    )


SITE = Site(
    APPLICATION,
    [
        Case(
            name="streamlit-budgets",
            steps='click("Budgets"); wait("New request")',
            records=lambda instance: sqlite.rows(instance, "select * from budgets"),
        ),
        Case(
            name="streamlit-expenses", steps='click("Expenses"); wait("page 1 of")', records=_expenses, has_header=False
        ),
    ],
    _add_budgets,
)
