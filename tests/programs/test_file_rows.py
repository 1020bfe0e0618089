"""`rows(FILE)` in a program."""

import json

import openpyxl
import pytest
from aiohttp import web

from surefoot.errors import InputError
from surefoot.programs import file_rows, files
from tests.support.caller import own_caller

PAYMENTS = [{"Payee": "Bus", "Sum": "2,50"}, {"Payee": "Café", "Sum": "4,00"}]
TABLE = "Payee;Sum\nBus;2,50\nCafé;4,00\n"


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(tmp_path, notes):
    def read(content, name="export.csv", columns=None, sheet=None, encoding=None):
        if isinstance(content, openpyxl.Workbook):
            content.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return file_rows.read(
            tmp_path / name, columns, sheet, encoding, notes.append, lambda text: text.replace("hüsh", "[secret:pw]")
        )

    return read


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("utf-16"),
        "sep=;\n" + TABLE,
        "Account statement\nPeriod: May\n\n" + TABLE,
        "Statement, May, 2031;\n;\n" + TABLE,
        "Account:;123\nPeriod:;May\n" + TABLE,
        'Payee,Sum,\nBus,"2,50",\nCafé,"4,00",\n',
        "| Payee | Sum |\n|---|---|\n| Bus | 2,50 |\n| Café | 4,00 |\n",
    ],
)
def test_the_header_is_found_by_its_shape(read, content):
    assert read(content) == PAYMENTS


def test_only_what_is_left_out_is_noted(read, notes):
    read(TABLE)
    assert notes == []
    read("Statement\n" + TABLE)
    assert 'header on line 2: "Payee", "Sum"' in notes[0]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("Team,Won,Won\nOwls,11,22\n", [{"Team": "Owls", "Won": "11", "Won 3": "22"}]),
        ("a,a,a 2\n1,2,3\n", [{"a": "1", "a 2 2": "2", "a 2": "3"}]),
        (",name\n0,Ada\n1,Bo\n", [{"column 1": "0", "name": "Ada"}, {"column 1": "1", "name": "Bo"}]),
        ("name,2030,2031\nAda,1,2\n", [{"name": "Ada", "2030": "1", "2031": "2"}]),
        ('name\nAda\n"Lee, Al"\nBo\n', [{"name": "Ada"}, {"name": "Lee, Al"}, {"name": "Bo"}]),
        ("<b>,size\n<i>,2\n", [{"<b>": "<i>", "size": "2"}]),
        ("name,zip\n", []),
    ],
)
def test_every_value_is_kept(read, content, rows):
    assert read(content) == rows


@pytest.mark.parametrize("rows", [[{"tags": "a;b"}, {"tags": "c;d"}], [{"a": "+47 5", "b": "x;y;z"}] * 3, []])
def test_a_saved_file_gives_back_its_rows(read, rows):
    for name in ("saved.csv", "saved.json", "saved.jsonl"):
        assert read(files.content_for(name, rows), name) == rows


@pytest.mark.parametrize("items", [[1, "a", None], [[1, 2], [3]], [{"n": 1.5, "tags": [{"ok": True}]}]])
def test_json_keeps_its_types(read, items):
    assert read(json.dumps(items), "a.json") == read("\n".join(map(json.dumps, items)), "a.jsonl") == items


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("<!DOCTYPE html>\n<title>Sign in</title>", "a.csv", "holds HTML.*sign in"),
        ("\ufeff\n<html lang=de>Anmelden", "a.xlsx", "holds HTML"),
        ("<form action=/login>".encode("utf-16"), "a.json", "holds HTML"),
        ('{"error": "unauthorized"}', "a.json", "is not a list"),
        ("", "a.csv", "is empty"),
        ("1,2\n3,4\n", "a.csv", "only figures on line 1.*columns="),
        ("Report,Sales\nname,zip\nAda,1\nBo,2\n", "a.csv", "on line 1 or on line 2.*columns="),
        ("name\nAda\nLee, Al\nBo\n", "a.csv", "line 3 has more values"),
        ("name,city\nAda,Oslo,new\nBo,Rome,old\n", "a.csv", "line 2 has more values"),
        (TABLE + "Tea;1;2\n", "a.csv", "line 4 has more values"),
        (TABLE + "Total;6,50\n", "a.csv", "line 4 seems to give a total"),
        ("name\nŁukasz\n".encode("cp1250"), "a.csv", 'code page.*encoding="'),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_options_settle_what_is_in_doubt(read):
    assert read("Report,Sales\nname,zip\nAda,1\n", columns=["Name"]) == [{"Name": "Ada"}]
    assert read("name\nИван\n".encode("cp1251"), encoding="cp1251") == [{"name": "Иван"}]


def test_a_workbook_gives_what_its_sheet_shows(read):
    book = openpyxl.Workbook()
    for row in (["Staff"], [], ["name", "badge"], ["hüsh", 42]):
        book.active.append(row)
    book.active["B4"].number_format = "0000"
    assert read(book, "a.xlsx") == read(book, "export") == [{"name": "[secret:pw]", "badge": "0042"}]
    remarks, may = book.create_sheet("Read me", 0), book.create_sheet("May")
    remarks["A1"], remarks["A2"] = "About", "Made in May"
    assert read(book, "a.xlsx")[0]["badge"] == "0042"
    for row in (["name", "sum"], ["Bo", "#N/A"]):
        may.append(row)
    with pytest.raises(InputError, match="Choose one with sheet="):
        read(book, "a.xlsx")
    with pytest.raises(InputError, match=r"#N/A.*columns="):
        read(book, "a.xlsx", sheet="May")
    assert read(book, "a.xlsx", sheet="May", columns=["name"]) == [{"name": "Bo"}]


def test_a_secret_is_hidden_however_the_file_spells_it(read):
    assert read(json.dumps([{"hüsh": ["hüsh"]}]), "a.json") == [{"[secret:pw]": ["[secret:pw]"]}]
    with pytest.raises(InputError, match="cannot be read as cp1251"):
        read("name\nhüsh\n", encoding="cp1251")


async def test_a_download_takes_an_encoding(program, site):
    site.route("/a.csv", lambda _: web.Response(body=f"Statement\n{TABLE}".encode("cp1252"), content_type="text/csv"))
    refused = await program(f"open({site.page('<a href=/a.csv download>Get</a>')!r})\nfile = click('Get')\nrows(file)")
    assert refused.is_error and 'encoding="cp1252"' in refused
    reply = await program("rows(file, encoding='cp1252')")
    assert reply.value.value == PAYMENTS and "header on line 2" in reply


async def test_a_later_program_reads_what_was_saved_and_nothing_else(program, tmp_path):
    await program(f"save('payments.csv', {PAYMENTS!r})")
    assert (await program("rows('payments.csv')")).value.value == PAYMENTS
    (tmp_path / "private.csv").write_text(TABLE, encoding="utf-8")
    refused = await program(f"rows({str(tmp_path / 'private.csv')!r})")
    assert refused.is_error and "--allow-file" in refused
    assert "are for a file" in await program("rows('Orders', sheet='May')")


async def test_a_granted_file_is_read(tmp_path):
    (file := tmp_path / "granted.csv").write_text(TABLE, encoding="utf-8")
    async with own_caller(allow_file=[file]) as caller:
        reply = await caller.call("program", code=f"rows({str(file)!r})")
        await caller.workspace.programs.close()
    assert reply.value.value == PAYMENTS
