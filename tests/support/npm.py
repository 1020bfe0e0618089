"""Installs the packages of a folder's package.json the first time that they are needed."""

import json
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock


def install(folder: Path) -> None:
    """Make `folder/node_modules` hold the exact versions asked for. Safe to call from several processes at once."""
    wanted = json.loads((folder / "package.json").read_text(encoding="utf-8"))["dependencies"]
    modules = folder / "node_modules"
    modules.mkdir(exist_ok=True)
    with FileLock(modules / ".install.lock"):
        if any(installed_version(folder, name) != version for name, version in wanted.items()):
            run("npm", "install", "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", cwd=folder)


def installed_version(folder: Path, package: str) -> str | None:
    manifest = folder / "node_modules" / package / "package.json"
    return json.loads(manifest.read_text(encoding="utf-8"))["version"] if manifest.exists() else None


def run(program: str, *arguments: str, cwd: Path, stdin: str = "") -> str:
    """Run `node` or `npm` and return what it printed."""
    path = shutil.which(program)
    if path is None:
        raise RuntimeError(f"{program} is not on the PATH. Install Node.js 20 or later.")
    result = subprocess.run([path, *arguments], cwd=cwd, input=stdin, capture_output=True, encoding="utf-8")
    if result.returncode:
        raise RuntimeError(f"{program} {' '.join(arguments)} failed in {cwd}:\n{result.stderr}")
    return result.stdout
