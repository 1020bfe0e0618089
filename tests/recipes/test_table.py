import pytest

from surefoot.errors import InputError
from surefoot.rows import read_rows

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
        PLAIN.replace("\n", "\r\n").encode("cp1252"),
        "Full Name\tZIP\r\nZoë, Jr.\t007\r\nBo\t010".encode("utf-16"),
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


def test_another_code_page_is_refused_and_not_garbled(read):
    content = "full_name,zip\r\nНаталья,1\r\n".encode("cp1251")
    with pytest.raises(InputError, match="code page"):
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
        ("full_name,zip\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_cause(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)
