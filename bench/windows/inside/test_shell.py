"""The commands, through the `surefoot.exe` that pip made."""

import json
import os
import signal
import socket
from contextlib import chdir
from pathlib import Path

import pytest


def test_doctor(surefoot, cdp, folder):
    out = surefoot("doctor", "--cdp", cdp).out
    assert "Windows" in out and "a click reached" in out and str(folder / "Local" / "surefoot") in out


def test_a_job_is_done_saved_and_replayed_over_rows(surefoot, site, cdp, folder):
    assert 'button "Send"' in surefoot("open", site.url, "--cdp", cdp).out
    surefoot("fill", "Note", "Åse 你好")
    assert "谢谢" in surefoot("click", "Send", "--expect", "Thank you").out
    surefoot("verify", "text", "Sorry", "--timeout", "0", code=1)
    surefoot("screenshot", r"my pictures\page.jpg")
    assert (folder / "my pictures" / "page.jpg").read_bytes().startswith(b"\xff\xd8")
    surefoot("save", r"jobs\note.json", "note=Åse 你好")
    assert surefoot("sessions").out.split() == ["default"]
    surefoot("close")

    Path("notes.csv").write_bytes("Note;Who\r\nPeña;a\r\nSøren;b\r\nZoë;c\r\n".encode("cp1252"))
    replay = ("replay", r"jobs\note.json", "--rows", "notes.csv", "--results", "done.csv", "--cdp", cdp)
    surefoot(*replay, "--workers", "2")
    surefoot(*replay, "--resume")
    assert sorted(site.notes) == ["Peña", "Søren", "Zoë", "Åse 你好"]
    assert Path("done.csv").read_text("utf-8-sig").count("done") == 3
    surefoot("export", r"jobs\note.json")


def test_steps_keep_their_backslashes(surefoot, site, cdp):
    for step in (r"fill Note C:\new\table.txt", r'fill Note "D:\My Files\"', r"fill Note 'a\\b'"):
        surefoot("open", site.url, "--cdp", cdp)
        surefoot("act", step, "click Send")
    assert site.notes == [r"C:\new\table.txt", "D:\\My Files\\", r"a\\b"]


def test_a_program_runs_from_a_file_and_from_powershells_pipe(surefoot, site, cdp):
    code = f"for note in ['é', '好']:\r\n    open({site.url!r})\r\n    fill('Note', note)\r\n    click('Send')\r\n"
    Path("job.py").write_bytes(code.encode("utf-8-sig"))
    surefoot("program", "job.py", "--cdp", cdp)
    surefoot("program", "-", stdin=code.encode("utf-16"))
    assert site.notes == ["é", "好"] * 2


def test_a_session_does_not_hold_the_folder_that_it_was_started_in(surefoot, site, cdp, folder):
    (folder / "project").mkdir()
    with chdir("project"):
        surefoot("open", site.url, "--cdp", cdp, "--output-dir", r"..\out")
    (folder / "project").rmdir()
    assert str(folder / "out") in surefoot("screenshot").out


def test_a_stranger_on_a_dead_sessions_port_is_told_nothing(surefoot, site, cdp, folder):
    surefoot("open", site.url, "--cdp", cdp)
    address = folder / "Local" / "surefoot" / "run" / "shell-default.json"
    record = json.loads(address.read_bytes())
    os.kill(record["pid"], signal.SIGTERM)
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        address.write_text(json.dumps(record | {"place": stranger.getsockname()[1]}))
        assert "is not running" in surefoot("fill", "Note", "private", code=2).err
        with stranger.accept()[0] as caller:
            assert json.loads(caller.recv(4096)).keys() == {"challenge"}
    surefoot("open", site.url, "--cdp", cdp)


@pytest.mark.timeout(1200)  # The first time, it installs every extra.
def test_run_cmd_sets_up_a_checkout_and_passes_on_arguments_and_exit_codes(surefoot, site, cdp):
    run = Path(os.environ["BENCH_CHECKOUT"], "run.cmd")
    surefoot("open", site.url, "--cdp", cdp, program=run)
    surefoot("act", "fill Note 'two words'", "click Send", program=run)
    surefoot("clik", program=run, code=2)
    assert site.notes == ["two words"]
