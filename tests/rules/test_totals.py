"""What the text around a list says of its length."""

import pytest

from surefoot.engine.values.totals import stated_in


@pytest.mark.parametrize(
    ("text", "shown", "first", "total"),
    [
        ("1–25 of 230", 25, 1, 230),
        ("1–25 of 230", 24, 1, 230),
        ("Rows per page:\n25\n26-50 of 1,230", 25, 26, 1230),
        ("(1-25/230)", 25, 1, 230),
        ("Showing 1 to 10 of 57 entries (filtered from 500 total entries)", 10, 1, 57),
        ("1 bis 20 von 1.204 Einträgen", 20, 1, 1204),
        ("Näytetään 1–20 yhteensä 45 rivistä", 20, 1, 45),
        ("全230件中 1～25件を表示", 25, 1, 230),
        ("1–50 of many", 50, 1, None),
        ("1–50 of about 1,200", 50, 1, None),
        ("1–50 of 1000+", 50, 1, None),
        ("Showing 20 of 45", 20, None, 45),
        ("230 results", 25, None, 230),
        ("Total rows: 1500", 1000, None, 1500),
        ("1-15 March 2026", 15, None, None),
        ("2026-01-05 to 2026-01-31", 5, None, None),
        ("Call 555-0142 or 0800 123", 25, None, None),
        ("0 of 25 selected", 25, None, None),
        ("3 of 40 selected", 3, None, None),
        ("50 items per page", 12, None, None),
        ("Total: 1,250", 3, None, None),
        ("Items per page\n10\nPage 10 of 12", 10, None, None),
        ("Step 2 of 4", 5, None, None),
    ],
)
def test_a_range_or_a_count(text, shown, first, total):
    stated = stated_in(text, shown)
    assert (stated.first, stated.total) == (first, total)


@pytest.mark.parametrize(
    ("text", "pages"), [("Page 2 of 10", (2, 10)), ("Seite 3 / 4", (3, 4)), ("2 of 9 done", (None, None))]
)
def test_a_count_of_pages(text, pages):
    stated = stated_in(text, 25)
    assert (stated.page, stated.pages) == pages
