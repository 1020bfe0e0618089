"""Gets programs from Debian, conda-forge and PyPI, through whatever mirrors the machine is set up for."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from bench.apps.places import cache
from bench.report import progress

CONSTRAINTS = Path(__file__).with_name("constraints.txt")


def from_debian(*packages: str, answers: str = "") -> None:
    """`answers` are for the questions that a package asks, in the format of debconf-set-selections."""
    if not shutil.which("dpkg-query"):
        raise SystemExit(f"This application needs Debian's packages: {' '.join(packages)}.")
    missing = [name for name in packages if not _installed(name)]
    if not missing:
        return
    if os.geteuid() != 0:
        raise SystemExit(f"Run `python -m bench apps install` as root once, to get: {' '.join(missing)}.")
    progress(f"Installing {' '.join(missing)}")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=600"]
    _call(["debconf-set-selections"], stdin=answers)
    _call([*apt, "update"])
    _call([*apt, "install", "--yes", "--no-install-recommends", *missing])


def from_conda_forge(package: str, version: str) -> Path:
    """Returns the folder of the package's programs."""
    folder = cache() / f"conda-{package}"
    client = next(filter(shutil.which, ("micromamba", "mamba", "conda")), "micromamba")
    channel = ["--override-channels", "--channel", "conda-forge"]
    make_environment(
        folder, version, [client, "create", "--yes", "--quiet", "--prefix", folder, *channel, f"{package}={version}"]
    )
    return folder / "bin"


def from_pypi(package: str, constraints: Path = CONSTRAINTS) -> Path:
    """Returns the Python of an environment that holds the package."""
    folder = cache() / f"venv-{package}"
    python = folder / "bin" / "python"
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", constraints]
    make_environment(
        folder, constraints.read_text(encoding="utf-8"), [sys.executable, "-m", "venv", folder], [*pip, package]
    )
    return python


def make_environment(folder: Path, version: str, *commands: Sequence[str | Path]) -> None:
    stamp = folder / "installed"
    with FileLock(f"{folder}.lock"):
        if stamp.exists() and stamp.read_text(encoding="utf-8") == version:
            return
        progress(f"Installing into {folder}")
        if folder.exists():
            shutil.rmtree(folder)
        for command in commands:
            _call(command)
        stamp.write_text(version, encoding="utf-8")


def _installed(package: str) -> bool:
    return "ok installed" in subprocess.run(["dpkg-query", "--status", package], capture_output=True, text=True).stdout


def _call(command: Sequence[str | Path], stdin: str = "") -> None:
    if not shutil.which(command[0]):
        raise SystemExit(f"{command[0]} is not on the PATH. Install it, and run this again.")
    if subprocess.run(command, input=stdin, text=True, stdout=sys.stderr).returncode:
        raise SystemExit(f"The installation failed, for the reason above, at: {' '.join(map(str, command))}")
