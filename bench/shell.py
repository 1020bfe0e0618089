"""A warm `surefoot click` as a whole process, beside the least that any Python command can cost."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.browser import find_browser, write_wrapper
from bench.report import machine, print_table

COUNTER = Path(__file__).parent / "sites" / "counter.html"
TARGET_MS = 120


def main(*, runs: int = 30, browser: Path | None = None) -> None:
    """Time warm shell commands, from the start of the process to its exit.

    Parameters
    ----------
    runs
        How many times each command is timed.
    browser
        The browser to use.
    """
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        env = os.environ | {"XDG_DATA_HOME": scratch}  # As a user has it: with SUREFOOT_HOME, less is imported.
        env.pop("SUREFOOT_HOME", None)

        def timed(*arguments: str) -> tuple[float, str]:
            began = time.perf_counter()
            done = subprocess.run([sys.executable, *arguments], env=env, capture_output=True, encoding="utf-8")
            if done.returncode:
                raise SystemExit(f"{' '.join(arguments)} failed: {done.stdout}{done.stderr}")
            return (time.perf_counter() - began) * 1000, done.stdout

        def surefoot(*arguments: str) -> tuple[float, str]:
            return timed("-m", "surefoot", *arguments, "--session", f"bench-{os.getpid()}")

        wrapper = write_wrapper(find_browser(browser), Path(scratch))
        cold, view = surefoot("open", COUNTER.as_uri(), "--allow-file", str(COUNTER), "--browser", str(wrapper))
        try:
            button = re.findall(r"(e\d+) button", view)[0]
            rounds = [(timed("-c", "pass"), surefoot("click", button), surefoot("observe")) for _ in range(runs)]
        finally:
            surefoot("close")
    if not re.search(rf"\b{runs}\b", rounds[-1][-1][1].partition("\n")[2]):
        raise SystemExit(f"The page did not count {runs} clicks:\n{rounds[-1][-1][1]}")
    floor, click, observe = (statistics.median(ms for ms, _ in column) for column in zip(*rounds, strict=True))
    figures = {"python -c pass": floor, "surefoot click": click, "surefoot observe": observe, "first open": cold}
    print(f"{machine()}. Medians of {runs}; the first open is timed once. The click's target is {TARGET_MS} ms.\n")
    rows = [(name, f"{ms:.0f}", f"{ms / floor:.1f}") for name, ms in figures.items()]
    print_table([("Whole process", "ms", "× Python alone"), *rows])
