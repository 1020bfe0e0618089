"""The command line as a whole: its flags, what it imports, the demo and the package."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from surefoot.cdp.discovery import find_browser
from surefoot.cli.app import build_app, run_command
from surefoot.settings import Settings
from tests.support.command import surefoot

ROOT = Path(__file__).parents[2]


def parsed(*flags):
    return build_app("mcp").parse_args(["mcp", *flags], exit_on_error=False)[1].kwargs["options"].given()


def test_every_setting_is_a_flag_that_keeps_its_value():
    flags = ["--allow-origin", "b.example", "--browser-arg=--a=b"]
    for name, field in Settings.model_fields.items():
        flag = f"--{name.replace('_', '-')}"
        flags += ["--headed"] if name == "headless" else [flag] if field.annotation is bool else [flag, "[x y]"]
    assert parsed(*flags).keys() == Settings.model_fields.keys()
    wanted = {
        name: True if field.annotation is bool else ["[x y]"] if field.default == () else "[x y]"
        for name, field in Settings.model_fields.items()
    }
    repeated = {"allow_origin": ["b.example", "[x y]"], "browser_arg": ["--a=b", "[x y]"]}
    assert parsed(*flags) == wanted | repeated | {"headless": False}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("mcp --viewport 3", "1600x900"), ("mcp --headd", "--headed"), ("mcp --port 80", "--http"), ("clik", "click")],
)
def test_a_wrong_command_exits_with_2_and_says_why(capsys, arguments, cause):
    assert run_command(arguments.split()) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_every_command_has_help_and_completion(capsys):
    names = [name for name in build_app() if not name.startswith("-")]
    assert run_command(["completion", "bash"]) == 0
    script = capsys.readouterr().out
    for name in names:
        assert name in script
        assert run_command([name, "--help"]) == 0
        assert f"surefoot {name}" in capsys.readouterr().out


@pytest.mark.slow
def test_only_serving_imports_the_mcp_sdk():
    load = "import sys, surefoot.cli.shell.background, surefoot.cli.app as a; a.build_app().resolved_commands()"
    subprocess.run([sys.executable, "-c", f"{load}; sys.exit('mcp' in sys.modules)"], check=True)


def test_the_skill_is_installed_as_it_is_printed(capsys, tmp_path):
    run_command(["skill"])
    printed = capsys.readouterr().out
    run_command(["skill", str(tmp_path)])
    assert printed.startswith("---\nname: surefoot\n")
    assert (tmp_path / "surefoot" / "SKILL.md").read_text(encoding="utf-8") == printed


async def test_the_demo(tmp_path, tmp_path_factory):
    aside = tmp_path_factory.mktemp("demo")
    browser = aside / "browser"
    browser.write_text(f'#!/bin/sh\necho "$@" > {aside}/flags\nexec {find_browser()} "$@"\n')
    browser.chmod(0o755)
    env = {"SUREFOOT_ALLOW_ORIGIN": "only.example", "SUREFOOT_BROWSER": str(browser)}
    flags = ["--browser-arg=--no-pings=demo", "--locale", "nb-NO", "--record-trace", "--output-dir", aside / "out"]
    ran = await surefoot("demo", *flags, cwd=tmp_path, env=env)
    assert ran.code == 0
    assert {"--no-pings=demo", "--lang=nb-NO"} <= set((aside / "flags").read_text().split())
    assert list((aside / "out").rglob("*.html"))
    assert 'changed from button "Pay $42.00" to button "Pay $47.00"' in ran.out
    assert "Ada Lovelace at $47.00 and Grace Hopper at $47.00" in ran.out
    assert list(tmp_path.iterdir()) == []


def test_the_wheel_holds_every_file_of_the_package(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    files = (path for path in (ROOT / "src" / "surefoot").rglob("*") if path.is_file() and path.suffix != ".pyc")
    assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= names
    assert {"surefoot/cli/shell/SKILL.md", "surefoot/bridge/extension/manifest.json"} <= names
    assert any(name.endswith("licenses/LICENSE") for name in names)
