"""Pages in other languages than English."""

import pytest

from surefoot import click, fill
from surefoot.engine.act.calendar import as_field_asks
from surefoot.engine.act.same_value import same_value
from surefoot.engine.observe.reading.values import Ambiguous, parse_date, parse_datetime, parse_number
from tests.support.site import ref


def spoken(language, html):
    return f"<script>document.documentElement.lang = '{language}'</script>{html}"


@pytest.mark.parametrize(
    ("language", "text", "number"),
    [
        ("de", "3 Milliarden", 3_000_000_000),
        ("de", "2 Billionen €", 2 * 10**12),
        ("de", "1,5 Mio. €", 1_500_000),
        ("de", "5 Millimeter", 5),
        ("es", "5 mil millones", 5_000_000_000),
        ("ru", "1,2 млн", 1_200_000),
        ("ja", "3.5万円", 35_000),
        ("vi", "1.234", 1234),
        ("es_MX", "1,234", 1234),
        ("no-such-language", "2 million", 2_000_000),
    ],
)
def test_numbers_follow_the_language(language, text, number):
    assert parse_number(text, language=language) == number


@pytest.mark.parametrize("language", ["de-CH", "es-MX", "fr", "../de-CH"])
def test_a_point_is_no_thousand_where_the_region_groups_otherwise(language):
    with pytest.raises(Ambiguous):
        parse_number("1.234", language=language)


@pytest.mark.parametrize(
    ("language", "text", "day"),
    [
        ("pl", "14 listopada 2024", "2024-11-14"),
        ("hr", "14. listopada 2024.", "2024-10-14"),
        ("fi", "14. maaliskuuta 2024", "2024-03-14"),
        ("ca", "14 d’abril del 2024", "2024-04-14"),
        ("", "14 марта 2024 г.", "2024-03-14"),
    ],
)
def test_months_follow_the_language(language, text, day):
    assert parse_date(text, language=language) == day


def test_east_asian_times():
    assert parse_datetime("2024年3月14日 午後3時5分") == parse_datetime("2024年3月14日15:05") == "2024-03-14T15:05:00"
    assert same_value("2024-03-04", "2024年3月4日(月)")
    assert not same_value("2024-03-04", "2024年4月3日")


@pytest.mark.parametrize(
    ("hint", "typed"),
    [
        ("TT.MM.JJJJ", "04.03.2024"),
        ("Format : jj/mm/aaaa", "04/03/2024"),
        ("pp.kk.vvvv", "04.03.2024"),
        ("ДД.ММ.ГГГГ", "04.03.2024"),
        ("年/月/日", "2024/03/04"),
        ("mm/dd/yy", "03/04/24"),
        ("hh.mm.ss", "2024-03-04"),
        ("xx-xx-xxxx", "2024-03-04"),
    ],
)
def test_a_date_is_typed_as_the_hint_asks(hint, typed):
    assert as_field_asks("2024-03-04", hint) == typed


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("de", "vor 59 Minuten", "vor etwa 1 Stunde"),
        ("ja", "59分前", "約1時間前"),
        ("pl", "2 minuty temu", "5 minut temu"),
    ],
)
async def test_an_age_may_change_and_a_subject_may_not(caller, site, language, before, after):
    rows = f"""<table><tr><td id=age>{before}<td id=who>Ada<td><button onclick="hit(who.textContent)">X</button>
      <tr><td>{before}<td>Bo<td></table>"""
    button = ref(await caller.open(site.page(spoken(language, rows))), "X")
    await caller.run(f"age.textContent = '{after}'")
    assert (await caller.act(click(button))).states == ["done"]
    await caller.run("who.textContent = 'Cy'")
    assert (await caller.act(click(button))).states == ["refused"]
    assert site.hits == ["Ada"]


async def test_a_count_on_a_button_is_part_of_what_it_does(caller, site):
    html = "<button id=b onclick=hit(1)>Löschen (2)</button> <a id=a href=# onclick=hit(2)>Posteingang (2)</a>"
    view = await caller.open(site.page(spoken("de", html)))
    await caller.run("b.textContent = 'Löschen (40)'; a.textContent = 'Posteingang (3)'")
    assert (await caller.act(click(ref(view, "Löschen (2)")))).states == ["refused"]
    assert (await caller.act(click(ref(view, "Posteingang (2)")))).states == ["done"]
    assert site.hits == ["2"]


async def test_a_page_that_says_that_it_is_working_is_waited_for(caller, site):
    html = """<button onclick="s.textContent = '保存しています…'; setTimeout(() => s.textContent = '保存しました', 1500)">
      保存</button><p id=s></p>"""
    await caller.open(site.page(spoken("ja", html)))
    assert "保存しました" in (await caller.act(click("保存")))


async def test_the_sections_of_a_date_are_known_by_their_names(caller, site):
    sections = "".join(
        f"<span role=spinbutton contenteditable aria-label={name} style='display:inline-block;width:3em'></span>"
        for name in ("päivä", "kuukausi", "vuosi")
    )
    await caller.open(site.page(spoken("fi", f"<div role=group aria-label=Alkaa>{sections}</div>")))
    assert (await caller.act(fill("Alkaa", "2024-03-04"))).states == ["done"]
    await caller.run("hit([...document.querySelectorAll('span')].map((each) => each.textContent).join())")
    assert site.hits == ["04,03,2024"]


@pytest.mark.parametrize(
    "form",
    [
        "<form action=/users/sign_in><input><input type=password>",
        "<form><input autocomplete=username><input type=password autocomplete=current-password>",
    ],
)
async def test_a_sign_in_is_known_by_its_markup(caller, site, form):
    assert "Wall:" in (await caller.open(site.page(spoken("fi", f"{form}<button>Kirjaudu</button></form>"))))


async def test_a_heading_over_buttons_may_be_blank(caller, site):
    await caller.open(site.page("<table><tr><th>Nimi<th>Hinta<td><tr><td>Muki<td>4<td><button>Poista</button></table>"))
    assert "'Hinta': '4'" in (await caller.call("program", code="print(rows())"))


@pytest.mark.parametrize(("tag", "state"), [("time datetime=2020-01-01T10:00Z", "done"), ("span", "refused")])
async def test_a_bare_length_of_time_is_an_age_only_by_its_markup(caller, site, tag, state):
    table = f"""<table><tr><th>Titel<th>Zeit<th><tr><td>Chor<td><{tag}>9 Minuten<td><button>X</button>
      <tr><td>Oper<td>1 Stunde<td><button>X</button></table>"""
    await caller.open(site.page(spoken("de", table)))
    assert (await caller.act(click("X", row={"Titel": "Chor", "Zeit": "8 Minuten"}))).states == [state]
