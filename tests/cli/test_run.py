"""A checkout's `run` on Windows. `python -m bench windows` runs `run.cmd` itself."""

import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_run_cmd_has_the_line_endings_that_cmd_needs_and_hands_over_to_run():
    lines = (ROOT / "run.cmd").read_bytes().decode("ascii").splitlines(keepends=True)
    assert all(line.endswith("\r\n") for line in lines)
    assert lines[-2].endswith('"%~dp0run" %*\r\n') and "%errorlevel%" in lines[-1]


def test_on_windows_run_waits_for_the_command_and_gives_its_exit_code(tmp_path):
    (tmp_path / "surefoot").symlink_to(sys.executable)
    main = runpy.run_path(str(ROOT / "run"))["main"]
    main.__globals__.update(WINDOWS=True, BIN=tmp_path, set_up=lambda *_, **__: None, os=None)
    assert main(["-c", "import sys; sys.exit(len(sys.argv[2]))", "--cdp", "two words"]) == 9
