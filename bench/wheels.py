"""Whether Surefoot installs with no compiler on each system and Python that docs/installing.md claims.

pip takes a package's newest release even if it must compile it. So each case is first resolved as pip would, and then
those very versions must all have wheels. uv does both, because it judges markers for the target, and pip for the host.
"""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
OLDEST_MACOS = "13.0"
SYSTEMS = {
    "Linux x86-64": "x86_64-manylinux_2_28",
    "Linux ARM": "aarch64-manylinux_2_28",
    "macOS Intel": "x86_64-apple-darwin",
    "macOS Apple silicon": "aarch64-apple-darwin",
    "Windows x86-64": "x86_64-pc-windows-msvc",
    "Windows ARM": "aarch64-pc-windows-msvc",
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
EXTRAS = ("audit", "models", "pdf", "video", "ray")


@dataclass(frozen=True)
class Target:
    system: str
    python: str

    @property
    def claimed(self) -> bool:
        return (self.system, self.python) != ("Windows ARM", "3.15")

    @property
    def extras(self) -> list[str]:
        """Those that are claimed here."""
        lacks = {
            "video": (self.system, self.python) == ("macOS Apple silicon", "3.15"),
            "ray": self.system in ("macOS Intel", "Windows ARM") or self.python == "3.15",
        }
        return [extra for extra in EXTRAS if not lacks.get(extra)]


def obstacle(project: Path, target: Target, options: Sequence[str] = ()) -> str | None:
    """Why the project would not install there from wheels alone, in uv's words."""
    chosen = _resolve(target, [str(project / "pyproject.toml"), *options])
    if chosen.returncode:
        return chosen.stderr
    wheels = _resolve(target, ["-", "--no-deps", "--no-build"], chosen.stdout)
    return wheels.stderr if wheels.returncode else None


def _resolve(target: Target, arguments: Sequence[str], given: str = "") -> subprocess.CompletedProcess[str]:
    where = ["--python-platform", SYSTEMS[target.system], "--python-version", target.python]
    return subprocess.run(
        [find_uv_bin(), "pip", "compile", "--quiet", "--no-python-downloads", *where, *arguments],
        input=given,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )


def main() -> int:
    """Resolve the core alone and with its extras, as `pip install` would and as `./run` does. Exits with 1 on a gap."""
    failed = False
    for target in (Target(*pair) for pair in product(SYSTEMS, PYTHONS)):
        if not target.claimed:
            continue
        extras = [f"--extra={extra}" for extra in target.extras]
        cases = {"core": [], "extras": extras, "pinned": [*extras, "-c", str(ROOT / "constraints.txt")]}
        found = {name: why for name, options in cases.items() if (why := obstacle(ROOT, target, options))}
        verdict = "FAIL" if found else "ok"
        print(f"{verdict:<5}{target.system}, Python {target.python}: core, {', '.join(target.extras)}", flush=True)
        for name, why in found.items():
            print(f"     {name}: {' '.join(why.split())}")
        failed |= bool(found)
    return int(failed)
