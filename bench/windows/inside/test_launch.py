"""Our side of starting a browser: the pipes' handles, the profile's lock, and clearing up."""

import json
from pathlib import Path

import pytest
from pip._vendor.distlib.scripts import ScriptMaker


@pytest.fixture
def browser(folder, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.setenv("BENCH_FLAGS", str(folder / "flags.json"))
    maker = ScriptMaker(None, str(folder))
    maker.variants = {""}
    return maker.make("chrome = stand_in_browser:main")[0]


def test_a_browser_is_driven_over_pipes_and_leaves_nothing(surefoot, site, browser, folder):
    surefoot("open", site.url, "--browser", browser)
    surefoot("act", "fill Note piped", "click Send")
    surefoot("screenshot", "page.jpg")
    flags = json.loads((folder / "flags.json").read_bytes())
    scratch = Path(flags["--user-data-dir"]).parent
    assert site.notes == ["piped"] and scratch.is_dir()
    assert {"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"} <= flags.keys()
    surefoot("close")
    assert not scratch.exists(), list(scratch.rglob("*"))


def test_a_profile_has_one_user_at_a_time(surefoot, site, browser):
    opening = ("open", site.url, "--browser", browser, "--profile", "work")
    surefoot(*opening)
    assert "in use" in surefoot(*opening, "--session", "second", code=1).err
    surefoot("close")
    surefoot(*opening)
