"""Reading, reading back, checking a quote and exported tests all take a number the same way."""

from decimal import Decimal

import babel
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


@pytest.mark.parametrize(("text", "number"), CASES["scaled"] + CASES["unscaled"])
@pytest.mark.parametrize("language", ["", "en"])
def test_a_multiplier_counts_and_a_unit_does_not(text, number, language):
    assert parse_number(text, language=language) == number


@pytest.mark.parametrize(("language", "text", "number"), CASES["by_language"])
def test_the_language_settles_a_multiplier(language, text, number):
    assert parse_number(text, language=language) == number


@pytest.mark.parametrize(("language", "text"), [["", text] for text in CASES["unsure"]] + CASES["unsure_by_language"])
def test_what_may_be_a_multiplier_is_refused(language, text):
    with pytest.raises(Ambiguous, match="multiplier"):
        parse_number(text, language=language)


def large_numbers():
    """Each is 5 and a word, as Unicode's locale data has it. Lone letters are left out: they are units too."""
    languages = "ar bg cs da de el en es fa fi fr he hi hr hu id it ja ko lt nb nl pl pt ro ru sk sv th tr uk vi zh"
    return {
        (language, "5" + word)
        for language in languages.split()
        for style in babel.Locale(language).compact_decimal_formats.values()
        for forms in style.values()
        for form in forms.values()
        if form.pattern.startswith("0")
        and len((word := form.pattern.replace("'", "").lstrip("0")).strip(" \xa0.॰")) > 1
    }


def test_no_languages_multiplier_is_dropped():
    def worth(text, language):
        try:
            return parse_number(text, language=language)
        except Ambiguous:
            return None

    cases = sorted(large_numbers())
    assert len(cases) > 200
    assert [text for language, text in cases if 5 in (worth(text, language), worth(text, ""))] == []
    assert [
        text for (_, text), found in zip(cases, exported([["", text] for _, text in cases]), strict=True) if found == 5
    ] == []


def exported(cases):
    """What an exported test reads in each text, on a page in its language. None where it refuses a multiplier."""
    return evaluate(
        carried.definitions("in_page.js", ["numberIn"]),
        """given.map(([lang, text]) => {
          globalThis.document = { documentElement: { lang } };
          try { return numberIn(text) } catch (error) { return /multiplier/.test(error.message) ? null : error.message }
        })""",
        cases,
    )


def test_exported_tests_keep_a_multiplier_or_refuse():
    wanted = dict(CASES["scaled"] + CASES["unscaled"]) | dict.fromkeys(CASES["unsure"])
    assert dict(zip(wanted, exported([["", text] for text in wanted]), strict=True)) == wanted
    assert set(exported(CASES["unsure_by_language"])) == {None}
    found = exported([case[:2] for case in CASES["by_language"]])
    assert [case for case, each in zip(CASES["by_language"], found, strict=True) if each not in (None, case[2])] == []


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
