import pytest

from surefoot.engine.observe.reading.values import (
    Ambiguous,
    Unreadable,
    date_order,
    decimal_mark,
    parse_date,
    parse_datetime,
    parse_number,
)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1.234,50 €", 1234.5),
        ("$1,234.50", 1234.5),
        ("$1,234", 1234),
        ("1\u202f234,5 kr", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("₹12,34,567", 1234567),
        ("Rs. 500", 500),
        ("1.234.567", 1234567),
        ("0.125", 0.125),
        ("$.50", 0.5),
        ("−5 °C", -5),
        ("-$3.20", -3.2),
        ("($1,200.00)", -1200),
        ("(12)", 12),
        ("Item-7", 7),
        ("12,- €", 12),
        ("１２．５％", 12.5),
        ("1.2k stars", 1200),
        ("4.9 million[3]", 4900000),
        ("268 km²", 268),
        ("1.5e-3", 0.0015),
    ],
)
def test_numbers_as_pages_write_them(text, number):
    assert parse_number(text) == number


@pytest.mark.parametrize("text", ["1.234", "1,799 €", "3 of 12", "10-20", "5M"])
def test_a_number_with_two_readings_is_refused(text):
    with pytest.raises(Ambiguous):
        parse_number(text)


@pytest.mark.parametrize(("text", "mark"), [("free", ""), ("1.2.3", ""), ("192.168.0.1", ""), ("1,5", ".")])
def test_what_is_no_number_is_refused(text, mark):
    with pytest.raises(Unreadable):
        parse_number(text, mark)


def test_the_column_or_the_language_settles_a_separator():
    assert parse_number("1.234", decimal_mark(["1.234", "7,50 €"])) == 1234
    assert parse_number("1.234", decimal_mark(["1.234", "0.5"])) == 1.234
    assert parse_number("1.234", language="de") == parse_number("1,234", language="en-GB") == 1234
    assert decimal_mark(["1.5", "2,5"]) == ""


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-14",
        "2024-03-14T10:00:00Z",
        "14/03/2024",
        "3/14/2024",
        "14.3.2024",
        "Thu, March 14th, 2024",
        "14-Mar-2024",
        "14. März 2024",
        "14 de marzo de 2024",
        "2024年3月14日",
    ],
)
def test_dates_as_pages_write_them(text):
    assert parse_date(text) == "2024-03-14"


@pytest.mark.parametrize("text", ["01/02/2024", "14/03/24", "1 May 2024 to 3 May 2024", "1–3 May 2024"])
def test_a_date_with_two_readings_is_refused(text):
    with pytest.raises(Ambiguous):
        parse_date(text)


def test_the_column_settles_a_date_and_the_calendar_is_checked():
    assert parse_date("01/02/2024", date_order(["01/02/2024", "25/02/2024"])) == "2024-02-01"
    assert parse_date("01/02/2024", date_order(["02/25/2024"])) == "2024-01-02"
    with pytest.raises(Unreadable, match="calendar"):
        parse_date("30.02.2024")


def test_times_keep_the_offset_that_the_page_gives():
    assert parse_datetime("March 14, 2024, 12:05 a.m.") == "2024-03-14T00:05:00"
    assert parse_datetime("14.03.2024 3 pm UTC") == "2024-03-14T15:00:00+00:00"
    assert parse_datetime("2024-03-14T10:00:30.5-05:00") == "2024-03-14T10:00:30-05:00"
