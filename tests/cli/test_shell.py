"""The shell commands, each run as a process, against a session's real background process."""

import asyncio
import json
import shlex
import sys
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image

from surefoot.cli.shell import COMMANDS, batch, cold_start
from surefoot.cli.shell.parsing import parse
from surefoot.errors import InputError
from surefoot.server import addresses
from surefoot.storage import home, write_atomic
from surefoot.tools import catalogue
from tests.support.command import OFFLINE_FLAG, SUREFOOT, start, surefoot
from tests.support.waiting import has_ended, until

FORM = """
<label>Email <input id=email></label> <label>Country <select id=country><option>Chile<option>Norway</select></label>
<label>Photo <input type=file onchange="files[0].text().then(hit)"></label>
<button onclick="hit(email.value + ' ' + country.value); done.textContent = 'Thank you'">Place order</button><p id=done>
"""


@pytest.fixture(scope="module")
async def session(granted):
    """The default session, started by two commands at once. Each is read to its end, so neither's pipes are held."""
    flags = (OFFLINE_FLAG, "--allow-file", ".", "--target-timeout", "0.3")
    both = [surefoot("open", "about:blank", "--new", "tab", *flags, cwd=granted) for _ in range(2)]
    try:
        assert [ran.code for ran in await asyncio.gather(*both)] == [0, 0]
        yield
    finally:
        await surefoot("close")


def process_of(session):
    return psutil.Process(json.loads(addresses.path_of(f"shell-{session}").read_text())["pid"])


async def test_commands_that_race_to_start_a_session_share_one_browser(session):
    assert len((await surefoot("tabs")).out.splitlines()) == 2
    assert (await surefoot("sessions")).out.split() == ["default"]


async def test_a_job_one_command_at_a_time(session, site):
    opened = await surefoot("open", site.page(FORM), "--find", "Place order")
    assert 'button "Place order"' in opened.out and "Country" not in opened.out
    await surefoot("fill", "Email", "--", "--你好", env={"PYTHONIOENCODING": "cp1252"})
    await surefoot("select", "Country", "Norway")
    clicked = await surefoot("click", "Place order", "--expect", "Thank you")
    assert (clicked.code, site.hits) == (0, ["--你好 Norway"])
    assert "POST /hit 200" in clicked.out
    assert "你好" in (await surefoot("observe", env={"PYTHONIOENCODING": "cp1252"})).out
    assert (await surefoot("verify", "value", "Country", "Norway")).code == 0
    assert (await surefoot("verify", "text", "Sorry", "--timeout", "0")).code == 1


async def test_a_batch_is_commands_or_json_and_stops_at_a_refusal(session, site):
    await surefoot("open", site.page(FORM))
    assert (await surefoot("act", "fill Email 'a b'", "click 'Place order'")).code == 0
    steps = [
        {"op": "click", "target": "Place order"},
        {"op": "click", "target": "Absent"},
        {"op": "press", "text": "a"},
    ]
    ran = await surefoot("act", "-", "--json", stdin=json.dumps(steps).encode("utf-16"))
    result = json.loads(ran.out)
    assert (ran.code, result["ok"], site.hits) == (1, False, ["a b Chile"] * 2)
    assert [step["state"] for step in result["value"]["steps"]] == ["done", "refused", "skipped"]


async def test_relative_paths_start_at_each_commands_working_folder(session, site, granted, tmp_path):
    (granted / "scans").mkdir()
    (granted / "scans" / "photo.txt").write_text("granted")
    (tmp_path / "photo.txt").write_text("private")
    await surefoot("open", site.page(FORM))
    assert (await surefoot("upload", "Photo", "photo.txt", cwd=tmp_path)).code == 1
    assert (await surefoot("upload", "Photo", "photo.txt", cwd=granted / "scans")).code == 0
    assert await until(lambda: site.hits) == ["granted"]
    assert str(tmp_path / "page.jpg") in (await surefoot("screenshot", "page.jpg", cwd=tmp_path)).out
    assert Image.open(tmp_path / "page.jpg").format == "JPEG"


async def test_a_saved_job_replays_with_another_value(session, site, tmp_path):
    await surefoot("open", site.page(FORM), "--new", "session")
    await surefoot("act", "fill Email ada@example.com", "click 'Place order'")
    saved = await surefoot("save", "order.json", "email=ada@example.com", cwd=tmp_path)
    assert f"to {tmp_path / 'order.json'}" in saved.out
    ran = await surefoot("replay", "order.json", "--var", "email=bob@example.com", OFFLINE_FLAG, cwd=tmp_path)
    assert (ran.code, site.hits) == (0, ["ada@example.com Chile", "bob@example.com Chile"])


async def test_other_settings_are_refused_and_not_ignored(session, site):
    page = site.page("Hello")
    flagged = await surefoot("open", page, "--deny-origin", "shop.example", "--target-timeout", "0.3")
    variable = await surefoot("open", page, env={"SUREFOOT_DENY_ORIGIN": "shop.example"})
    assert (flagged.code, variable.code, site.received) == (2, 2, [])
    assert "other settings: --deny-origin." in flagged.err
    assert "SUREFOOT_DENY_ORIGIN" in variable.err
    assert (await surefoot("open", page, "--target-timeout", "0.3")).code == 0


async def test_an_interrupted_command_sends_no_later_step(session, site):
    await surefoot("open", site.page("<button onclick=hit('a')>A</button><button onclick=hit('b')>B</button>"))
    command = await start("act", "click A", "wait --ms 15000", "click B")
    await until(lambda: site.hits)
    command.kill()
    await command.wait()
    await surefoot("click", "A")
    assert site.hits == ["a", "a"]


async def test_a_warm_command_imports_next_to_nothing(session):
    ran = await surefoot("call", "inspect", program=(sys.executable, "-X", "importtime", *SUREFOOT[1:]))
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.code == 0
    assert "surefoot.cli.shell.client" in imported
    assert not imported & {"asyncio", "cyclopts", "pydantic", "mcp", "rich", "surefoot.storage"}


async def test_mistakes_are_explained(session):
    misspelt, absent = await asyncio.gather(
        surefoot("click", "Save", "--expekt", "x"), surefoot("click", "Save", "--session=other", "--json")
    )
    assert (misspelt.code, absent.code) == (2, 2)
    assert "--expect" in misspelt.err
    assert json.loads(absent.out)["error"] == "no_session"


async def test_a_request_without_the_key_does_nothing(session):
    with addresses.send_request(
        "shell-default", {"kind": "command", "arguments": ["close"], "key": "guess"}
    ) as connection:
        assert connection.recv(100) == b""
    assert addresses.folder() == home() / "run"
    assert sys.platform == "win32" or addresses.folder().stat().st_mode & 0o077 == 0


async def test_a_session_survives_a_bad_start_and_a_kill_and_ends_when_idle(site, tmp_path, monkeypatch):
    monkeypatch.setenv("SUREFOOT_HOME", str(tmp_path / ("too long for a socket " * 5).strip()))
    monkeypatch.setenv("SUREFOOT_SESSION", "brief")
    page = site.page("<button onclick=hit('a')>A</button>")
    assert "viewport" in (await surefoot("open", page, "--viewport", "3")).err
    assert (await surefoot("open", page, "--browser", tmp_path / "absent")).code != 0
    assert (await surefoot("open", page, OFFLINE_FLAG)).code == 0

    cut_off = asyncio.create_task(surefoot("act", "click A", "wait --ms 15000"))
    await until(lambda: site.hits)
    process_of("brief").kill()
    assert (await cut_off).code == 3

    opening = asyncio.create_task(surefoot("open", site.url("/hang"), OFFLINE_FLAG, "--idle-timeout", "2"))
    await until(lambda: site.received[-1].path == "/hang")
    family = [process_of("brief"), *process_of("brief").children(recursive=True)]
    site.closing.set()
    assert (await opening).code == 0
    await until(lambda: all(map(has_ended, family)))
    assert addresses.names() == []


async def test_a_session_started_in_another_folder_as_on_windows_reads_paths_from_the_commands(tmp_path, monkeypatch):
    monkeypatch.setitem(cold_start.DETACHED, "cwd", sys.prefix)
    monkeypatch.chdir(tmp_path)
    arguments = ["open", "about:blank", "--session", "moved", "--output-dir", "out", OFFLINE_FLAG]
    try:
        assert await asyncio.to_thread(cold_start.run_cold, parse(arguments), arguments) == 0
        assert str(tmp_path / "out") in (await surefoot("screenshot", "--session", "moved")).out
    finally:
        await surefoot("close", "--session", "moved")


def examples():
    """The example in each command's help, and each command in the skill and the manual."""
    from surefoot.cli.app import build_app

    for name in (name for commands in COMMANDS.values() for name in commands):
        text = build_app(name)[name].default_command.__doc__
        (line,) = (line for line in text.splitlines() if line.strip().startswith("Example"))
        yield from line.partition(": ")[2].split("; ")
    skill = files("surefoot.cli.shell").joinpath("SKILL.md").read_text(encoding="utf-8")
    yield from (line.replace("- <<'END'", "job.py") for line in skill.splitlines() if line.startswith("surefoot "))
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    ours = tuple(f"surefoot {name}" for commands in COMMANDS.values() for name in commands)
    yield from (line.partition(" # ")[0] for line in manual.splitlines() if line.startswith(ours))
    steps = skill[skill.index("| Step") : skill.index("| To ")]
    yield from (f"surefoot {step}" for step in steps.split("`")[1::2])


def test_every_example_makes_a_call_that_its_tool_takes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.py").write_text("look()")
    tools = {tool.name: tool for tool in catalogue.TOOLS}
    calls = [parse(shlex.split(example)[1:]) for example in examples()]
    assert len(calls) > 40
    for call in calls:
        assert call.tool is None or tools[call.tool].arguments.parse(call.arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        ["act", "observe"],
        ["act", "click"],
        ["act", "click 'A"],
        ["act", "click A --tab t2"],
        ["act", "[{"],
        ["screenshot", "a.png"],
    ],
)
def test_a_wrong_command_makes_no_call(arguments):
    with pytest.raises(InputError):
        parse(arguments)


@pytest.mark.parametrize(
    ("platform", "written", "text"),
    [
        ("win32", r"C:\new\table.txt", r"C:\new\table.txt"),
        ("win32", r'"D:\My Files\"', "D:\\My Files\\"),
        ("win32", r"'\\host\a b'", r"\\host\a b"),
        ("win32", "#1", "#1"),
        ("linux", r"two\ words", "two words"),
        ("darwin", r'"say \"no\""', 'say "no"'),
    ],
)
def test_a_backslash_in_a_step_escapes_everywhere_but_on_windows(monkeypatch, platform, written, text):
    monkeypatch.setattr(batch, "sys", SimpleNamespace(platform=platform))
    (step,) = parse(["act", f"fill Note {written}"]).arguments["steps"]
    assert step["text"] == text


async def test_json_that_is_nested_too_deeply_is_a_wrong_command(session):
    """The parser itself takes this depth, which is too much for what comes after it."""
    step = '{"op": "click", "target": ' + '{"a": ' * 600 + "1" + "}" * 601
    ran = await surefoot("act", "-", stdin=step.encode())
    assert ran.code == 2 and "nested too deeply" in ran.err


@pytest.mark.parametrize("in_the_way", ["run", "run/shell-default.log/file"])
async def test_a_home_that_cannot_be_written_is_explained(tmp_path, in_the_way):
    write_atomic(tmp_path / in_the_way, "")
    ran = await surefoot("open", "about:blank", env={"SUREFOOT_HOME": str(tmp_path)})
    assert ran.code in (1, 2) and ran.err.startswith(f"Cannot use {tmp_path / 'run'}")
    assert ran.err.strip().endswith("Set SUREFOOT_HOME to move it.")


async def test_a_program_runs_from_standard_input_and_words_without_quotes_are_explained(session, site):
    code = f"open({site.page(FORM)!r})\nfill('Email', 'é')\nclick('Place order')\nprint(exists('Thank you'))\nclick('Absent')"
    ran = await surefoot("program", "-", stdin=code.encode())
    assert (ran.code, site.hits) == (1, ["é Chile"]) and "Line 5 refused" in ran.out and "True" in ran.out
    ran = await surefoot("act", "fill", "Email", "Ada", "Lovell")
    assert ran.code == 2 and "fill Email 'Ada Lovell'" in ran.err


async def test_develop_takes_its_subject_as_words(session, site):
    await surefoot("open", site.page(FORM))
    assert (await surefoot("develop", "mock", "POST", "/hit", "--status", 500)).code == 0
    assert "500 mocked" in (await surefoot("click", "Place order")).out and not site.hits
    await surefoot("develop", "unmock")
    assert json.loads((await surefoot("develop", "audit", "layout", "--json")).out)["value"]["findings"] == []
