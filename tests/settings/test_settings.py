import os
import re
from pathlib import Path

import pytest

from surefoot.errors import InputError
from surefoot.settings import Settings, Size, load_settings


@pytest.fixture(autouse=True)
def file(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("SUREFOOT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path))
    return tmp_path / "settings.toml"


def test_the_caller_beats_the_environment_which_beats_the_file(file, monkeypatch):
    file.write_text("version = 1\nbudget = 1000\nmax-tabs = 1\nmax_sessions = 1\nheaded = true\nviewport = [800, 600]")
    monkeypatch.setenv("SUREFOOT_MAX_TABS", "2")
    monkeypatch.setenv("SUREFOOT_MAX_SESSIONS", "2")
    monkeypatch.setenv("SUREFOOT_HEADLESS", "yes")
    settings = load_settings(max_sessions=3, budget=None)
    assert (settings.budget, settings.max_tabs, settings.max_sessions) == (1000, 2, 3)
    assert (settings.headless, settings.viewport) == (True, Size(800, 600))
    assert load_settings(viewport=None).viewport is load_settings(viewport="none").viewport is None


def test_a_path_in_the_file_starts_at_the_file(file, tmp_path):
    file.write_text('allow_file = "uploads"')
    settings = load_settings(secrets="s.toml")
    assert settings.allow_file == (tmp_path / "uploads",)
    assert (settings.secrets, settings.output_dir) == (Path.cwd() / "s.toml", tmp_path / "output")


def test_a_browsers_path_is_fixed_at_start_and_a_channel_is_left_alone(file, tmp_path, monkeypatch):
    file.write_text('browser = "bin/chrome"')
    assert load_settings().browser == str(tmp_path / "bin" / "chrome")
    monkeypatch.setenv("SUREFOOT_BROWSER", "./chrome")
    assert load_settings().browser == str(Path.cwd() / "chrome")
    assert load_settings(browser="chrome").browser == "chrome"


def test_a_file_of_a_later_version_is_refused(file):
    file.write_text("version = 2")
    with pytest.raises(InputError, match="not of version 1"):
        load_settings()


def test_lists_in_the_environment(monkeypatch):
    monkeypatch.setenv("SUREFOOT_ALLOW_ORIGIN", "HTTPS://Shop.Example:443/, *.docs.example")
    monkeypatch.setenv("SUREFOOT_BROWSER_ARG", "--a=1,2 '--b=c d'")
    monkeypatch.setenv("SUREFOOT_PERMISSION", '["Camera"]')
    settings = load_settings(geolocation="59.9, 10.7")
    assert settings.allow_origin == ("https://shop.example", "*.docs.example")
    assert settings.browser_arg == ("--a=1,2", "--b=c d")
    assert settings.cdp_permissions() == ["geolocation", "videoCapture"]


def test_a_misspelt_variable_does_not_switch_a_limit_off(monkeypatch):
    monkeypatch.setenv("SUREFOOT_ALLOW_ORIGINS", "shop.example")
    with pytest.raises(InputError, match=r"SUREFOOT_ALLOW_ORIGINS .*Did you mean allow_origin"):
        load_settings()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hedless = true", "Did you mean headless"),
        ('viewport = "wide"', "such as 1600x900"),
        ('allow_origin = ["https://a.example/shop"]', "takes no path"),
        ('allow_origin = ""', "is empty"),
        ('allow_file = ""', "is empty"),
        ('permission = ["camra"]', "Did you mean camera"),
        ('profile = "../other"', "not a path"),
        ('proxy = "http://ada:pw@proxy.example"', "SUREFOOT_PROXY_USERNAME"),
        ('geolocation = "120,10"', "latitude"),
        ("call_timeout = 0", "greater than 0"),
    ],
)
def test_a_mistake_gets_its_file_key_and_cause(file, line, cause):
    file.write_text(line)
    with pytest.raises(InputError, match=rf"key {line.split()[0]} in .*settings\.toml .*{cause}"):
        load_settings()


@pytest.mark.parametrize(
    "pair",
    [
        {"page_script": True, "secrets": "s.toml"},
        {"page_script": True, "deny_origin": "a.example"},
        {"page_script": True, "extension": True},
        {"cdp": "http://localhost:1", "allow_origin": "a.example"},
        {"cdp": "http://localhost:1", "extension": True},
        {"extension": True, "storage_state": "s.json"},
        {"profile": "work", "storage_state": "s.json"},
        {"record_video": True, "secrets": "s.toml"},
        {"device": "ipad", "viewport": "800x600"},
        {"guard_all_requests": True},
        {"http_auth_origin": "https://a.example"},
    ],
    ids="+".join,
)
def test_a_combination_that_cannot_work_is_refused(pair):
    with pytest.raises(InputError) as caught:
        load_settings(**pair)
    assert caught.value.code == "settings_conflict"
    assert set(pair) <= set(caught.value.data["settings"])


def test_combinations_that_work():
    assert load_settings(extension=True, secrets="s.toml").attached
    assert load_settings(profile="work", allow_origin="a.example").profile == "work"
    assert load_settings(record_video=True, secrets="s.toml", allow_sensitive_artifacts=True).record_video


def test_a_device_is_resolved_and_survives_a_round_trip():
    settings = load_settings(device="Pixel 7")
    assert (settings.viewport.width, settings.touch, settings.mobile) == (412, True, True)
    assert Settings.model_validate_json(settings.model_dump_json()) == settings


def test_what_is_shown_holds_no_token(monkeypatch):
    monkeypatch.setenv("SUREFOOT_HTTP_USERNAME", "ada")
    monkeypatch.setenv("SUREFOOT_HTTP_PASSWORD", "TOKEN")
    settings = load_settings(
        cdp="wss://u:TOKEN@host.example/TOKEN?key=TOKEN", cdp_header="X-Key: TOKEN", http_auth_origin="http://a.example"
    )
    assert settings.http_credentials() == ("ada", "TOKEN")
    assert "TOKEN" not in repr(settings)
    assert settings.shown() == {
        "cdp": "wss://host.example/…",
        "cdp_header": "X-Key: …",
        "http_auth_origin": "http://a.example",
    }


def test_the_manual_lists_every_setting():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    reference = manual.partition("## Every setting")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", reference, re.MULTILINE)) == set(Settings.model_fields)
