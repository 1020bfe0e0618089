import pytest

from surefoot.errors import InputError, PolicyError
from surefoot.policy.files import FilePolicy
from surefoot.settings import Settings


@pytest.fixture
def policy(tmp_path):
    for name in ("granted/a.txt", "granted/.env", "granted/.git/config", "granted/s.toml", "granted2/b", ".own"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "granted/link").symlink_to(tmp_path / "granted2/b")
    grants = [tmp_path / "granted", tmp_path / ".own"]
    return FilePolicy(Settings(output_dir=tmp_path / "out", allow_file=grants, secrets=tmp_path / "granted/s.toml"))


def test_only_granted_files_are_readable(policy, tmp_path):
    for name in ("granted/a.txt", ".own"):
        assert policy.readable(str(tmp_path / name)) == tmp_path / name
    for name in (".env", ".git/config", "link", "s.toml", "../granted2/b", "../missing"):
        with pytest.raises(PolicyError, match="--allow-file"):
            policy.readable(str(tmp_path / "granted" / name))
    with pytest.raises(InputError, match="does not exist"):
        policy.readable(str(tmp_path / "granted/missing"))


def test_a_download_is_readable_only_by_its_session(policy):
    download = policy.fresh("report.csv", "downloads")
    assert policy.readable("downloads/report.csv", also=[download]) == download
    with pytest.raises(PolicyError):
        policy.readable("downloads/report.csv")


def test_writes_stay_under_the_output_folder(policy, tmp_path):
    assert policy.writable("a/b.pdf") == tmp_path / "out/a/b.pdf"
    (tmp_path / "out/link").symlink_to(tmp_path / "granted")
    for path in ("../x", str(tmp_path / "x"), "link/x", ".git/hooks/x"):
        with pytest.raises(PolicyError):
            policy.writable(path)
    for path in ("", "a", "nul\0", "x" * 5000):
        with pytest.raises(InputError):
            policy.writable(path)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("../../.bashrc", "bashrc"),
        ("C:\\x\\a:b?.txt", "a_b_.txt"),
        ("CON.txt", "_CON.txt"),
        ("a\u202efdp.exe", "a_fdp.exe"),
        ("..", "file"),
        ("報告 2.pdf", "報告 2.pdf"),
        ("é" * 300 + ".tar.gz", "é" * 90 + ".tar.gz"),
    ],
    ids=range(7),
)
def test_an_untrusted_name_is_made_safe(policy, tmp_path, name, safe):
    assert policy.fresh(name) == tmp_path / "out" / safe


def test_nothing_is_overwritten(policy):
    first = policy.fresh("a.txt")
    first.write_text("kept")
    assert policy.fresh("a.txt").name == "a-2.txt"
    assert first.read_text() == "kept"
    assert first.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("path", [r"\\host\share\a.txt", "//host/share/a.txt", r"\\?\UNC\host\a", r"\??\UNC\host\a"])
def test_a_share_is_refused_by_its_text(policy, path, monkeypatch):
    monkeypatch.setattr("os.path.realpath", lambda path: pytest.fail(f"{path} was looked at"))
    for use in (policy.readable, policy.writable):
        with pytest.raises(PolicyError, match="network share"):
            use(path)


def test_credentials_are_not_reached_by_another_case(policy, tmp_path):
    with pytest.raises(PolicyError, match="holds credentials"):
        policy.readable(str(tmp_path / "granted/S.TOML"))
