import pytest

from surefoot.errors import InputError
from surefoot.rows import Ledger, Outcome, read_rows, write_results

PLAIN = 'full_name,zip\n"Zoë, Jr.",007\nBo,010\n'
ROWS = [{"full_name": "Zoë, Jr.", "zip": "007"}, {"full_name": "Bo", "zip": "010"}]


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows.csv", columns=("full_name", "zip"), **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_rows(tmp_path / name, columns, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(" ", "\N{NO-BREAK SPACE}"),
        PLAIN.replace("\n", "\r\n").encode(),
        "Full Name\tZIP\r\nZoë, Jr.\t007\r\nBo\t010".encode("utf-16"),
        "Customer list,March 2024\nfull_name,zip\n---------,---\n" + PLAIN.partition("\n")[2] + "=====\n",
        "```\n| full_name | zip |\n|:--|--:|\n| Zoë, Jr. | 007 |\n| Bo | 010 |\n```\n",
        " full_name | zip\n-----------+-----\n Zoë, Jr.  | 007\n Bo        | 010\n",
        "sep=;\nfull_name;zip\nZoë, Jr.;007\nBo;010\n",
        "Customers, by zip;;\n;;\n; Full name ;Zip;\n;Zoë, Jr.;007;\n;;;\n\n;Bo ;010;\n",
        'zip, note, fullName\n="007", "two\nlines", "Zoë, Jr."\nzip, note, fullName\n"=""010""",,Bo\n',
        '{"Full Name": "Zoë, Jr.", "zip": "007"}\n\n{"zip": "010", "full_name": "Bo", "tags": [1]}\n',
        '[{"full_name": "Zoë, Jr.", "zip": "007"},\n {"full_name": "Bo", "zip": "010"}]',
    ],
)
def test_the_same_rows_however_they_were_saved(read, content):
    assert [row.values for row in read(content)] == ROWS


def test_a_row_knows_its_line_and_keeps_unused_columns(read):
    rows = read('Title\nzip,note\n1,"a\nb"\n\n2,c\n', columns=["zip"])
    assert [(row.number, row.line) for row in rows] == [(1, 3), (2, 6)]
    assert (rows[0].values, rows[0].cells) == ({"zip": "1"}, {"zip": "1", "note": "a\nb"})


def test_json_values_are_typed_as_they_were_written(read):
    (row,) = read('{"a": 1.50, "b": 12345678901234567890, "c": null, "d": true}', "rows.jsonl", "abcd")
    assert row.values == {"a": "1.50", "b": "12345678901234567890", "c": "", "d": "true"}


@pytest.mark.parametrize(
    "last", ["Total Fitness,020", "Cy Young,", "-,-", "Notes from Ada,020", "Zip,020", "Cy,020\n\nDi,030"]
)
def test_a_row_that_resembles_a_remark_is_a_row(read, last):
    assert read(f"{PLAIN}{last}\n")[2].values["full_name"] == last.partition(",")[0]


def test_a_value_may_be_the_name_of_a_column(read):
    assert len(read("by,email\nemail,a@x.test\npost,b@x.test\nemail,c@x.test\n", columns=["email"])) == 3


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("José", "Peña", "Åsa", "£5", "Conceição")),
        ("Łukasz", "cp1250"),
        ("Yılmaz", "cp1254"),
    ],
)
def test_a_code_page_in_doubt_stops_the_run_until_it_is_named(read, name, encoding):
    content = "full_name,zip\n" + f"{name},1\n" * 30
    assert read(content)[0].values["full_name"] == name
    assert read(content.encode(encoding), encoding=encoding)[0].values["full_name"] == name
    western = name.encode(encoding).decode("cp1252")
    with pytest.raises(InputError, match=f'code page. Line 2 has "{western}" in cp1252.*--encoding'):
        read(content.encode(encoding))


def test_a_code_page_beyond_doubt_is_read(read):
    names = ["Наталья Иванова", "Константин Петров", "Александр Новиков", "Екатерина Соколова", "Владимир Морозов"]
    content = "имя\n" + "\n".join(names)
    assert [row.values["имя"] for row in read(content.encode("cp1251"), columns=["имя"])] == names


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"encoding": "western"}, "not an encoding"),
        ({"encoding": "ascii"}, "cannot be read as ascii"),
        ({"sheet": "March"}, "Leave out --sheet"),
        ({"name": "rows.xls"}, "Save it as .xlsx"),
        ({"name": "rows.xlsx"}, "cannot be read as a workbook"),
    ],
)
def test_what_does_not_fit_the_file_is_named(read, options, reason):
    with pytest.raises(InputError, match=reason):
        read(PLAIN, **options)


@pytest.mark.parametrize("name", ["results.csv", "results.jsonl"])
def test_a_results_file_gives_back_its_rows(read, tmp_path, name):
    columns, notes = ["status", "Error", "phone"], []
    rows = read("status,Error,phone\nopen,=1+1,+47 22\nshut,a;-b,'t Hooft\n", columns=columns)
    with Ledger.open(tmp_path / "ledger", recipe=1, rows=rows) as ledger:
        ledger.begin(rows[0])
        ledger.finish(rows[0], Outcome("done", {"ticket": "T-1"}))
        write_results(tmp_path / name, ledger)
    again = read_rows(tmp_path / name, columns, statuses=["done", "pending"])
    assert [row.values for row in again] == [row.values for row in rows]
    assert again[0].cells == rows[0].cells | {"ticket": "T-1"}
    assert [row.values for row in read_rows(tmp_path / name, columns, notify=notes.append)] == [rows[1].values]
    assert "do not run: 1 done" in notes[0]


def test_another_code_page_is_refused_and_not_garbled(read):
    content = "full_name,zip\r\nНаталья,1\r\n".encode("cp1251")
    with pytest.raises(InputError, match=r'code page.*"Наталья" in .*--encoding'):
        read(content)
    assert read(content, encoding="cp1251")[0].values["full_name"] == "Наталья"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("name;zip\nBo;1\n", 'no column "full_name". Its columns are: "name", "zip"'),
        ('{"full_name": "A", "zip": 1}\n{"full_name": "B"}\n', 'no column "zip" on line 2'),
        ("full_name,Zip,ZIP\nBo,1,2\n", '2 columns named "zip"'),
        (PLAIN + "Lee, Jr.,020\n", "line 4 has more values"),
        (PLAIN + "Total: 2 rows\n", 'line 4 ends before the column "zip"'),
        (PLAIN + '"Lee,020\nMo,030\n', "line 4 is not valid CSV"),
        ('{"full_name": "A", "zip": 1}\n{"full_name": ', "line 2 is not valid JSON"),
        (PLAIN + "Total,17\n", "line 4 seems to give a total"),
        ("full_name,zip\n,(digits)\nBo,1\n", "line 2 seems to give units"),
        (PLAIN + "Total,17\nPrinted by Ada,\n", "line 4 seems to give a total"),
        (PLAIN + "Subtotal,17\nCy,020\n", "line 4 seems to give a total"),
        ("full_name,city,zip\nAda,Oslo,1\nBo,Rome,2\nTotal for March,,3\n", "line 4 seems to give a total"),
        (PLAIN + ",17\n", "line 4 seems to give a total"),
        (PLAIN + "Exported on,2024-03-04\n", "line 4 seems to give a footer"),
        (PLAIN + "All prices are without tax,\n", "line 4 seems to give a footer"),
        (PLAIN + ",\nAcme Ltd,\n", "line 5 seems to give a footer"),
        ("Zip,Full name\n" + PLAIN, "two headers, on lines 1 and 2"),
        pytest.param('{"zip": ' + "[" * 100_000, "line 1 is nested too deeply", id="deep"),
        ("full_name,zip\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)
