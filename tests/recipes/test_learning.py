"""A check that learns a value keeps to the edges of words and numbers, as any other does."""

import pytest

from surefoot.recipes.format import Expect
from surefoot.recipes.learning import matches_in


@pytest.mark.parametrize(
    ("check", "text", "learned"),
    [
        ("Paid order {{n}}", "Paid order 17.", ["17"]),
        ("Paid order {{n}}", "Unpaid order 17.", []),
        ("Paid order {{n}}", "Unpaid order 17. Paid order 18.", ["18"]),
        ("{{n}} of 5", "17 of 50", []),
        ("注文{{n}}", "ご注文17", ["17"]),
    ],
)
def test_it_neither_begins_in_a_word_nor_ends_in_a_number(check, text, learned):
    step = Expect(op="expect", kind="text", value=check, learns={"n": "4"})
    assert [each["n"] for each in matches_in(text, step, {})] == learned
