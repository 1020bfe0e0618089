"""Reading, reading back, checking a quote and exported tests all take a number the same way."""

from decimal import Decimal

import pytest

from surefoot.assist import quotes
from surefoot.engine.act.same_value import as_number, same_value
from surefoot.engine.observe.reading.values import Ambiguous, Unreadable, parse_number
from surefoot.recipes.export import carried
from tests.rules.javascript import evaluate, table

CASES = table("numbers")
KEPT = {tuple(pair): group == "same" for group in ("same", "changed") for pair in CASES[group]}


def exactly(*numbers):
    return {Decimal(str(number)) for number in numbers}


@pytest.mark.parametrize(("text", "number"), CASES["worth"])
def test_a_number_has_one_worth(text, number):
    assert parse_number(text) == number
    assert {as_number(text)} == exactly(number)
    assert quotes.states(quotes.normalise(text), number)
    assert not quotes.states(quotes.normalise(text), number * 1000 or 1)


@pytest.mark.parametrize(("text", "by_point", "by_comma"), CASES["either"])
def test_the_decimal_mark_settles_a_number_with_two_worths(text, by_point, by_comma):
    assert (parse_number(text, "."), parse_number(text, ",")) == (by_point, by_comma)
    assert {as_number(text)} == exactly(by_point)
    assert quotes.numbers(text) == exactly(by_point, by_comma)
    with pytest.raises(Ambiguous):
        parse_number(text)


@pytest.mark.parametrize("text", CASES["none"])
def test_separators_out_of_place_make_no_number(text):
    assert as_number(text) is None
    with pytest.raises(Unreadable):
        parse_number(text)


def test_a_field_may_change_a_numbers_form_and_not_its_worth():
    assert {pair: same_value(*pair) for pair in KEPT} == KEPT


def test_exported_tests_agree():
    read = {(text, ""): number for text, number in CASES["worth"]}
    read |= {(text, ""): f"This is not a number: {text}" for text in CASES["none"]}
    for text, by_point, by_comma in CASES["either"]:
        read |= {(text, ""): by_point, (text, "."): by_point, (text, ","): by_comma}
    numbers, kept = evaluate(
        carried.definitions("in_page.js", ["numberIn", "holds"]),
        """[
          given.read.map((each) => { try { return numberIn(...each) } catch (error) { return error.message } }),
          given.kept.map(([text, value]) => holds({ value }, text)),
        ]""",
        {"read": list(read), "kept": list(KEPT)},
    )
    assert dict(zip(read, numbers, strict=True)) == read
    assert dict(zip(KEPT, kept, strict=True)) == KEPT
