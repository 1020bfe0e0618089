import hashlib
from pathlib import Path

import pytest

from surefoot.errors import InputError
from surefoot.storage import Artifact, read_json, read_text, read_toml, write_atomic


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_text_is_read_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "a.toml"
    path.write_bytes('a = "Café €"\r\nb = 1\r'.encode(encoding))
    assert read_toml(path, "settings file") == {"a": "Café €", "b": 1}


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_text, None, "does not exist"),
        (read_text, b"PK\x03\x04\x00\x00", "is not text"),
        (read_text, b"\xef\xbb\xbfCaf\xe9 au lait", "mixes UTF-8"),
        pytest.param(read_json, b"[" * 100_000, "nested more than", id="deep"),
        (read_json, b'{"a": [1,\n]}', "comma after the last item"),
        (read_json, b"[\n {},\n]", "comma after the last item"),
        (read_json, b"", "is empty"),
        (read_json, b'{\n"a": }', "line 2"),
        (read_toml, "a = “b”".encode(), "straight quotes"),
        (read_toml, rb'a = "C:\Users"', "forward slashes"),
        (read_json, b"```json\n{}\n```", "Markdown fence"),
        (read_json, b"{\n  // Why\n}", "comments"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, read, content, cause):
    path = tmp_path / "given.txt"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"state file .*given\.txt .*{cause}"):
        read(path, "state file")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("secret", ["ñ£¥§½", "x§7°ß!µ¤", "!˜ë", "ÿþ", "Peña"])
def test_a_short_odd_text_is_not_taken_for_another_language(tmp_path, encoding, secret):
    (tmp_path / "a").write_bytes(f'pw = "{secret}"'.encode(encoding))
    assert read_toml(tmp_path / "a", "secrets file") == {"pw": secret}


def test_the_systems_code_page_is_the_usual_one(tmp_path, monkeypatch):
    monkeypatch.setattr("locale.getencoding", lambda: "cp1251")
    (tmp_path / "a").write_bytes('pw = "пароль"'.encode("cp1251"))
    assert read_toml(tmp_path / "a", "secrets file") == {"pw": "пароль"}


def test_an_empty_path_is_named():
    with pytest.raises(InputError, match="path of the recipe is empty"):
        read_text(Path(""), "recipe")  # noqa: PTH201


def test_a_write_is_private_and_whole(tmp_path):
    path = tmp_path / "new" / "a.json"
    write_atomic(path, "old")
    write_atomic(path, "né")
    assert Artifact.of(path) == Artifact(path, 3, hashlib.sha256("né".encode()).hexdigest())
    assert [entry.stat().st_mode & 0o777 for entry in (path.parent, path)] == [0o700, 0o600]
    with pytest.raises(InputError, match="Cannot write"):
        write_atomic(path.parent, "a folder is in the way")
    assert sorted(tmp_path.rglob("*")) == [path.parent, path]
