"""What a user gets: Surefoot installed by pip, far from the checkout, from a wheel and from a git URL.

Both are made from the last commit. A program is judged by the practice help desk's own record.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.report import choose, progress
from tests.support.helpdesk import serve_helpdesk
from tests.support.markdown import blocks

ROOT = Path(__file__).parents[1]
WINDOWS = sys.platform == "win32"


def _run(folder: Path, *command: str | Path, shell: bool = False) -> str:
    """In `folder`, with nothing that leads back to the checkout or to the person's own settings."""
    env = {name: value for name, value in os.environ.items() if not re.match("PYTHON|SUREFOOT_(?!BROWSER)", name)}
    ran = subprocess.run(
        command[0] if shell else command,
        shell=shell,
        cwd=folder,
        env=env | {"SUREFOOT_HOME": str(folder / "home"), "PYTHONUTF8": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if ran.returncode:
        raise SystemExit(f"FAIL {' '.join(map(str, command))}\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def _require(holds: object, what: str, output: str) -> None:
    if not holds:
        raise SystemExit(f"FAIL {what}\n{output}")
    print(f"ok   {what}", flush=True)


def _from_git(_: Path) -> str:
    return f"git+{ROOT.as_uri()}@{_run(ROOT, 'git', 'rev-parse', 'HEAD').strip()}"


def _from_wheel(folder: Path) -> str:
    _run(folder, sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", _from_git(folder))
    return str(next(folder.glob("dist/*.whl")))


SOURCES = {"wheel": _from_wheel, "git": _from_git}


async def _try(source: str, folder: Path) -> None:
    progress(f"Installing from {source}")
    programs = folder / "env" / ("Scripts" if WINDOWS else "bin")
    surefoot = programs / "surefoot"
    _run(folder, sys.executable, "-m", "venv", "env")
    _run(folder, programs / "python", "-m", "pip", "install", "--no-compile", SOURCES[source](folder))
    _run(folder, surefoot, "setup")

    shown = _run(folder, surefoot, "demo")
    _require("Ada Lovelace at $47.00 and Grace Hopper at $47.00" in shown, f"{source}: the demo", shown)

    async with serve_helpdesk(folder / "desk") as desk:
        before = await desk.tickets()
        (folder / "job.py").write_text(desk.moved(blocks(ROOT / "README.md")[0].text), encoding="utf-8")
        try:
            shown = _run(folder, surefoot, "program", "job.py")
        finally:
            _run(folder, surefoot, "close")
        wanted = [ticket | {"status": "Closed"} if ticket["status"] == "Stale" else ticket for ticket in before]
        _require(await desk.tickets() == wanted != before, f"{source}: the README's program", shown)

    if source == "wheel":  # The advice must hold when the file is long gone.
        next(folder.glob("dist/*.whl")).unlink()
    shown = _run(folder, surefoot, "doctor")
    advice = re.search(r"Extras: .* Run: (.*)", shown)
    _require(advice, f"{source}: doctor names the missing extras", shown)
    _run(folder, f"{advice[1]} --no-compile", shell=True)
    shown = _run(folder, surefoot, "doctor")
    _require("Extras" not in shown, f"{source}: its command adds them", shown)


def main(*, only: list[str] | None = None) -> None:
    """Install into a new environment, and run the demo, a program and doctor's advice. Exits with 1 on a failure.

    Parameters
    ----------
    only
        Where to install from: wheel, git.
    """
    for source in choose(only, SOURCES)[0]:
        with tempfile.TemporaryDirectory(prefix="bench-") as folder:
            asyncio.run(_try(source, Path(folder)))
