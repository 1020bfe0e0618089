from datetime import date, datetime, time, timedelta
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from surefoot.cli.app import run_command
from surefoot.errors import InputError
from surefoot.rows import read_rows

DAY = date(2024, 3, 4)


@pytest.fixture
def book():
    return openpyxl.Workbook()


@pytest.fixture
def read(book, tmp_path):
    def read(*, xml=None, part=str, **options):
        """`xml` replaces text in the file, and `part` renames or drops a part, for what openpyxl cannot write."""
        book.save(tmp_path / "saved.xlsx")
        with ZipFile(tmp_path / "saved.xlsx") as saved, ZipFile(tmp_path / "rows.xlsx", "w") as edited:
            for name in filter(part, saved.namelist()):
                text = saved.read(name).decode().replace("<v />", "<v></v>").replace("<v/>", "<v></v>")
                edited.writestr(part(name), text.replace(*xml) if xml else text)
        return [row.values["value"] for row in read_rows(tmp_path / "rows.xlsx", ["value"], **options)]

    return read


def fill(sheet, *rows):
    for row in rows:
        sheet.append(row)
    return sheet


def one_cell(book, value, code="General"):
    fill(book.active, ["name", "value"], ["Ada", value])["B2"].number_format = code


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (42, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (4915112345678, "General", "4915112345678"),
        ("007", "@", "007"),
        (True, "General", "TRUE"),
        (42, "0000", "0042"),
        (12.5, "0.00", "12.50"),
        (2.675, "0.00", "2.68"),
        (-0.001, "0.00", "0.00"),
        (0.15, "0%", "15%"),
        (1300, "#,##0.00\\ [$€-407]", "1,300.00 €"),
        (-1300, '"$"#,##0_);[Red]\\("$"#,##0\\)', "($1,300)"),
        (1234567, '0.0,,"M"', "1.2M"),
        (2125550123, "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(212) 555-0123"),
        (DAY, "DD.MM.YYYY", "04.03.2024"),
        (DAY, "[$-409]dddd, mmm d, yy;@", "Monday, Mar 4, 24"),
        (datetime(2024, 3, 4, 9, 5), "m/d/yyyy h:mm:ss", "3/4/2024 9:05:00"),
        (datetime(2024, 12, 31, 23, 59, 59), "yyyy-mm-dd hh:mm", "2024-12-31 23:59"),
        (time(14, 30), "h:mm AM/PM", "2:30 PM"),
        (time(14, 30), "[$-F400]h:mm:ss\\ AM/PM", "14:30:00"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ],
)
def test_a_cell_is_read_as_it_is_shown(book, read, value, code, shown):
    one_cell(book, value, code)
    assert read() == [shown]


@pytest.mark.parametrize(
    ("value", "code", "reason"),
    [
        ("#N/A", "General", "shows the error #N/A"),
        ("=1+1", "General", "never worked out"),
        (1234567890123456789, "0", "15 digits"),
        (-5, "0.00;[Red]0.00", "no minus sign"),
        (-5, "yyyy-mm-dd", "#####"),
        (1e12, "[h]:mm", "#####"),
        (0.5, "# ?/?", "cannot show"),
        (5, "0.00E+00", "cannot show"),
        ("7", '"INV-"@', "cannot show"),
        (DAY, "[$-407]d. mmmm yyyy", "cannot show"),
        (DAY, "[$-107041E]d/m/yyyy", "cannot show"),
    ],
)
def test_a_doubtful_cell_is_named_only_if_it_would_be_typed(book, read, tmp_path, value, code, reason):
    one_cell(book, value, code)
    with pytest.raises(InputError, match=f'line 2, under "value", .*{reason}'):
        read()
    assert read_rows(tmp_path / "rows.xlsx", ["name"])[0].values == {"name": "Ada"}


def test_a_formula_gives_its_saved_value_unless_that_is_a_placeholder(book, read):
    one_cell(book, "=1+1", "0.0")
    assert read(xml=("<v></v>", "<v>2</v>")) == ["2.0"]
    with pytest.raises(InputError, match="never worked out"):
        read(xml=("<v></v>", "<v>0</v>"))
    book.calculation.fullCalcOnLoad = False
    assert read(xml=("<v></v>", "<v>0</v>")) == ["0.0"]


@pytest.mark.parametrize("stored", [{}, {"epoch": CALENDAR_MAC_1904}, {"iso_dates": True}])
def test_the_regions_own_date_comes_year_first_with_a_note(book, read, stored):
    for name, value in stored.items():
        setattr(book, name, value)
    one_cell(book, DAY, "mm-dd-yy")  # openpyxl's name for built-in format 14.
    notes = []
    assert read(notify=notes.append) == ["2024-03-04"]
    assert "typed like 2024-03-04" in notes[0]


def test_the_regions_own_time_comes_with_a_note(book, read):
    one_cell(book, time(9, 5), "[$-x-systime]h:mm:ss\\ AM/PM")
    notes = []
    assert read(notify=notes.append) == ["09:05:00"]
    assert "typed like 09:05:00" in notes[0]


def test_a_text_formula_needs_a_saved_value_which_may_be_empty(book, read):
    one_cell(book, "=A2")
    cell = '<c r="B2"><f>A2</f><v></v>'
    with pytest.raises(InputError, match="never worked out"):
        read(xml=(cell, '<c r="B2" t="str"><f>A2</f><v></v>'))
    book.calculation.fullCalcOnLoad = False
    with pytest.raises(InputError, match="never worked out"):
        read(xml=(cell, '<c r="B2" t="str"><f>A2</f>'))
    assert read(xml=(cell, '<c r="B2" t="str"><f>A2</f><v></v>')) == [""]
    assert read(xml=(cell, '<c r="B2" t="str"><f>A2</f><v>Ada</v>')) == ["Ada"]


@pytest.mark.parametrize(
    "written",
    [
        {"xml": ('<c r="B2"', '<c s="" r="B2"')},
        {"xml": ("/xl/worksheets/", "worksheets\\")},
        {"part": lambda name: name.replace("/", "\\")},
        {"part": str.upper},
        {"part": lambda name: name.removeprefix("xl/"), "xml": ("xl/", "")},
        {"part": lambda name: name.replace("workbook.xml", "book.xml"), "xml": ("workbook.xml", "book.xml")},
        {"part": lambda name: name * any(word in name for word in ("rels", "workbook", "sheet", "Strings"))},
    ],
)
def test_a_package_is_read_as_other_programs_write_it(book, read, written):
    one_cell(book, 42)
    assert read(**written) == ["42"]


def test_a_password_is_named(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + "EncryptedPackage".encode("utf-16-le"))
    with ZipFile(tmp_path / "a.ods", "w") as file:
        file.writestr("content.xml", b"\x93\x01")
        file.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    for name in ("a.xlsx", "a.ods"):
        with pytest.raises(InputError, match="has a password"):
            read_rows(tmp_path / name, ["value"])


def test_titles_merged_cells_and_hidden_rows(book, read):
    sheet = fill(book.active, ["Staff"], [], ["name", "value"], ["Ada", "red"], ["Bo"], ["Cy", "x"], ["Di", "blue"])
    sheet.merge_cells("A1:B1")
    sheet.merge_cells("B4:B5")
    sheet.row_dimensions[6].hidden = True
    notes = []
    assert read(notify=notes.append) == ["red", "red", "blue"]
    assert "hidden or filtered out: 1, from line 6" in notes[0]
    fill(sheet, ["Interns"], ["Ed", "green"]).merge_cells("A8:B8")
    with pytest.raises(InputError, match=r"line 8, .* is merged"):
        read()


def test_the_sheet_is_the_visible_one_with_the_columns(book, read):
    fill(book.create_sheet("Old"), ["value"], ["old"]).sheet_state = "hidden"
    fill(book.create_sheet("Notes"), ["Read me"], ["first"])
    fill(book.create_sheet("March"), ["value"], ["march"])
    assert (read(), read(sheet="old")) == (["march"], ["old"])
    fill(book.create_sheet("April"), ["value"], ["april"])
    with pytest.raises(InputError, match=r'"March", "April". Choose one with --sheet'):
        read()
    with pytest.raises(InputError, match=r'no sheet "May". Its sheets are: "Sheet", "Old"'):
        read(sheet="May")


def test_an_ods_file_gives_the_text_that_it_stores(tmp_path):
    def cell(text, more='office:value-type="string"'):
        return f"<table:table-cell {more}><text:p>{text}</text:p></table:table-cell>"

    def row(*cells, more=""):
        return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"

    share = cell(
        "15,0<text:s/>%", 'office:value-type="percentage" office:value="0.15" table:number-columns-repeated="2"'
    )
    day = cell("4. März 2024", 'office:value-type="date" office:date-value="2024-03-04"')
    rows = [
        row("<table:table-cell/>", more='table:number-rows-repeated="2"'),
        row(cell("a"), cell("b"), cell("day"), cell("took")),
        row(share, day, more='table:visibility="filter"'),
        row(share, day, cell("long", 'office:value-type="time" office:time-value="PT99999999999999H00M00S"')),
        row('<table:table-cell table:number-columns-repeated="1024"/>', more='table:number-rows-repeated="1048000"'),
    ]
    spaces = " ".join(
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    table = f'<office:spreadsheet><table:table table:name="S">{"".join(rows)}</table:table></office:spreadsheet>'
    with ZipFile(tmp_path / "rows.ods", "w") as file:
        file.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        file.writestr("META-INF/manifest.xml", "<manifest/>")
        file.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{table}</office:body></office:document-content>",
        )
    (found,) = read_rows(tmp_path / "rows.ods", ["b", "day"])
    assert (found.line, found.values) == (5, {"b": "15,0 %", "day": "4. März 2024"})


@pytest.mark.parametrize("arguments", [[""], ["a.json", "--rows", ""], ["a.json", "--junit", ""]])
def test_an_empty_path_is_not_the_working_folder(arguments, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_command(["replay", *arguments]) == 2
    assert "is empty" in capsys.readouterr().err
