"""Why a browser did not start or has stopped, from what it printed."""

import re
from pathlib import Path

from surefoot.cdp.discovery import is_snap
from surefoot.cdp.ubuntu_quirks import SNAP_ADVICE, apparmor_advice
from surefoot.errors import BrowserError

_LOG_PREFIX = re.compile(r"^\[[\d:/.]+:\w+:[^\]]*\] ")
_HARMLESS = re.compile(r"dbus|:WARNING:|:INFO:|cpufreq|^\s*#\d+ |^\s+r\w+: |^\[end of stack", re.IGNORECASE)
_NO_SANDBOX = re.compile("No usable sandbox|SUID sandbox helper|Failed to move to new namespace")
_FIXES = (
    ("shared libraries", "Install the missing library. Your system's chromium package brings all that it needs."),
    ("sandbox", "Allow unprivileged user namespaces, or, inside a container, pass --browser-arg=--no-sandbox."),
    (r"x server|\$display|wayland", "Use --headless, or set DISPLAY to a display that works."),
    ("singleton|profile appears", "Close the other browser that uses this profile."),
    ("remote debugging is disallowed", "A system policy forbids it. Choose another browser with --browser."),
    ("permission denied|exec format|not found", "Give --browser a Chrome, Chromium or Edge that this system can run."),
)


def explain(executable: Path, status: int | None, output: str) -> BrowserError:
    """`status` is None for a browser that is still running."""
    lines = [line for line in output.splitlines() if line.strip() and not _HARMLESS.search(line)]
    reason = " ".join(_LOG_PREFIX.sub("", line).strip() for line in lines[-4:])[:600]
    if status is None:
        what, fix = "did not answer", "Check that it is Chrome, Chromium or Edge, or raise --launch-timeout."
    else:
        what = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        fix = "Run `surefoot doctor`, or choose another browser with --browser."
    fix = next((known for symptom, known in _FIXES if re.search(symptom, reason, re.IGNORECASE)), fix)
    if is_snap(executable):  # Its confinement shows as a locked profile, a denied file and much else.
        fix = SNAP_ADVICE
    elif _NO_SANDBOX.search(output):
        fix = apparmor_advice(executable) or fix
    said = f" It said: {reason.rstrip('.')}." if reason else ""
    message = f"The browser {executable} {what}.{said} {fix}"
    return BrowserError("launch_failed", message, status=status, reason=reason)
