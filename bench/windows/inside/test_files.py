"""The file guard, on paths that only Windows reads alike."""

import ntpath
import os
import re

import pytest

from surefoot.errors import SurefootError
from surefoot.policy.files import FilePolicy
from surefoot.settings import load_settings


@pytest.fixture
def guard(folder):
    (folder / "scans").mkdir()
    for name in ("march.txt", "secrets.toml", ".env"):
        (folder / "scans" / name).write_text("")
    return FilePolicy(load_settings(output_dir="scans", allow_file=["scans"], secrets=r"scans\secrets.toml"))


@pytest.fixture
def shares_asked_for(monkeypatch):
    """Windows signs in to a share's host as soon as it is asked about a path there. Here the question stops short."""
    asked = []

    def intercept(module, name):
        real = getattr(module, name)

        def stopping_short(path, *more, **options):
            if re.search("nowhere", str(path)):
                asked.append(path)
                raise FileNotFoundError(2, "Not asked", path, 53)
            return real(path, *more, **options)

        monkeypatch.setattr(module, name, stopping_short)

    for name in ("_getfinalpathname", "_nt_readlink", "exists", "isdir", "isfile", "islink"):
        intercept(ntpath, name)
    for name in ("stat", "lstat", "mkdir", "open", "scandir", "listdir"):
        intercept(os, name)
    return asked


@pytest.mark.parametrize("start", ["\\\\", "//", "\\/", "\\\\?\\UNC\\", "\\\\.\\UNC\\", "\\??\\UNC\\"])
def test_a_share_is_refused_before_windows_is_asked_about_it(guard, shares_asked_for, start):
    for use in (guard.readable, guard.writable):
        with pytest.raises(SurefootError):
            use(rf"{start}nowhere.invalid\share\a.txt")
    assert shares_asked_for == []


def test_a_granted_file_is_found_in_any_case(guard, folder):
    assert guard.readable(str(folder / "SCANS" / "March.TXT")).samefile(folder / "scans" / "march.txt")


@pytest.mark.parametrize(
    "name", ["SECRETS.TOML", "secrets.toml.", "secrets.toml ", "secrets.toml::$DATA", ".ENV", r"..\other.txt", "NUL"]
)
def test_another_spelling_does_not_reach_what_is_kept_back(guard, name):
    for use in (guard.readable, guard.writable):
        with pytest.raises(SurefootError):
            use(name)
