"""A Wine prefix in the benchmarks' cache, with Windows' own Python in it."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from filelock import FileLock

from bench.apps.installing import from_debian, make_environment
from bench.apps.places import cache

PYTHON_VERSION = "3.11"  # Later ones call CopyFile2 and WMI, which Wine 8 lacks.
PYTHON = PureWindowsPath(r"C:\Python\python.exe")


@dataclass(frozen=True)
class Wine:
    folder: Path

    @property
    def variables(self) -> dict[str, str]:
        """Nothing of ours gets in, and the home folder that Wine links to is not the user's."""
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "USER": "Åse Ødegård",
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.folder / "prefix"),
            "WINEDEBUG": "-all",
            # Wine would offer to download the first two, and its debugger would keep a crashed program for ever.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
        }

    def local(self, path: PureWindowsPath) -> Path:
        """Where a file on drive C is on this machine."""
        return self.folder.joinpath("prefix", "drive_c", *path.parts[1:])

    def run(self, *command: object, **variables: str) -> int:
        """Run a Windows program. Its streams are pipes, since Python under Wine cannot start on files."""
        with subprocess.Popen(
            ["wine", *map(str, command)],
            env=self.variables | variables,
            cwd=self.local(PureWindowsPath("C:/")),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            process.stdin.close()
            while output := process.stdout.read1():
                os.write(1, output)
        return process.returncode

    def require(self, *command: object, **variables: str) -> None:
        if self.run(*command, **variables):
            raise SystemExit(f"Set-up failed under Wine, for the reason above, at: {' '.join(map(str, command))}")


@contextmanager
def running_wine() -> Iterator[Wine]:
    """Set up whatever is missing. Every Windows process ends with the block."""
    from_debian("wine", "wine64", "gcc-mingw-w64-x86-64-win32")
    wine = Wine(cache() / "windows")
    (wine.folder / "prefix").mkdir(parents=True, exist_ok=True)
    server = ["wineserver", "--foreground", "--persistent"]
    with FileLock(wine.folder / "lock"), subprocess.Popen(server, env=wine.variables) as process:
        try:
            # Wine's services would keep the pipes of whichever program started them.
            quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            subprocess.run(["wine", "winecfg", "-v", "win10"], env=wine.variables, check=True, **quiet)
            _install_python(wine)
            yield wine
        finally:
            process.send_signal(signal.SIGINT)


def _install_python(wine: Wine) -> None:
    folder = wine.local(PYTHON.parent)
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    library = wine.local(PureWindowsPath(r"C:\windows\system32\bcryptprimitives.dll"))
    make_environment(
        folder,
        PYTHON_VERSION,
        ["micromamba", "create", "--yes", "--quiet", "--prefix", folder, *source, f"python={PYTHON_VERSION}"],
        ["rm", "-r", folder / "lib"],  # Packages laid out for Linux. To Windows, this folder would hide Lib.
        ["x86_64-w64-mingw32-gcc", "-shared", "-o", library, Path(__file__).with_name("bcryptprimitives.c")],
    )


def copy_afresh(source: Path, target: Path) -> None:
    if target.exists():
        shutil.rmtree(target)
    shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__", "node_modules"))
