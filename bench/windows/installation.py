"""Surefoot on drive C, twice: installed from its wheel by Windows' own pip, and as a checkout for `run.cmd`."""

import shutil
import subprocess
import sys
from pathlib import PureWindowsPath

from bench.apps.installing import make_environment
from bench.apps.places import REPOSITORY
from bench.windows.wine import PYTHON, PYTHON_VERSION, Wine, copy_afresh

WHEELS = PureWindowsPath(r"C:\Wheels")
VENV = PureWindowsPath(r"C:\My Tools\venv")
VENV_PYTHON = VENV / "Scripts" / "python.exe"
CHECKOUT = PureWindowsPath(r"C:\My Code\surefoot")
OFFLINE_PIP = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(WHEELS), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

_FOR_THE_CHECKS = ("pytest", "pytest-timeout")
_FOR_A_CHECKOUT = ("hatchling", "editables")
_ONLY_ON_WINDOWS = ("pywin32", "colorama", "tzdata")  # The pip that downloads judges markers by this machine.


def install_wheel(wine: Wine) -> None:
    built = wine.local(PureWindowsPath(r"C:\Built"))
    shutil.rmtree(built, ignore_errors=True)
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", built]
    subprocess.run(build, cwd=REPOSITORY, check=True, capture_output=True)
    (wheel,) = built.glob("*.whl")
    pins = "".join((REPOSITORY / name).read_text(encoding="utf-8") for name in ("pyproject.toml", "constraints.txt"))
    download = [
        *(sys.executable, "-m", "pip", "download", "--quiet", "--constraint", REPOSITORY / "constraints.txt"),
        *("--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"),
        *("--dest", wine.local(WHEELS), f"{wheel}[audit,models,pdf,video]"),
    ]
    make_environment(wine.local(WHEELS), pins, [*download, *_FOR_THE_CHECKS, *_FOR_A_CHECKOUT, *_ONLY_ON_WINDOWS])
    shutil.copy(wheel, wine.local(WHEELS))
    if not wine.local(VENV_PYTHON).exists():
        wine.require(PYTHON, "-m", "venv", VENV)
    pip = (VENV_PYTHON, "-m", "pip", "install", "--quiet", "--no-compile")
    wine.require(*pip, "--force-reinstall", "--no-deps", WHEELS / wheel.name, **OFFLINE_PIP)
    wine.require(*pip, "--upgrade", "--upgrade-strategy", "eager", "surefoot", *_FOR_THE_CHECKS, **OFFLINE_PIP)


def copy_checkout(wine: Wine) -> None:
    """The environment that `run.cmd` made there last time stays."""
    checkout = wine.local(CHECKOUT)
    copy_afresh(REPOSITORY / "src", checkout / "src")
    for name in ("run", "run.cmd", "pyproject.toml", "constraints.txt", "README.md", "LICENSE"):
        shutil.copy(REPOSITORY / name, checkout)
