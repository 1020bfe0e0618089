"""What Ubuntu does to browsers: its Chromium is a snap, and from 23.10 on AppArmor denies others their sandbox."""

import re
import shlex
from pathlib import Path

RESTRICTION = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
SNAP_ADVICE = (
    "This Chromium is a snap, which cannot reach Surefoot's folders, so profiles, downloads and uploads may fail. "
    "Install Google Chrome's own package, or run `surefoot setup` to get Chrome for Testing."
)
_PROFILE = "/etc/apparmor.d/surefoot-browser"


def apparmor_advice(executable: Path) -> str | None:
    """How to give this browser its sandbox, on a system where AppArmor allows that only to programs with a profile."""
    if not RESTRICTION.exists() or RESTRICTION.read_text(encoding="ascii").strip() != "1":
        return None
    program = re.sub(r'([\\"*?\[\]{}^])', r"\\\1", str(executable.resolve()))
    profile = f'abi <abi/4.0>, profile surefoot-browser "{program}" flags=(unconfined) {{ userns, }}'
    command = f"printf '%s\\n' {shlex.quote(profile)} | sudo tee {_PROFILE} && sudo apparmor_parser -r {_PROFILE}"
    return (
        "AppArmor denies the sandbox to a browser that has no profile. Install Google Chrome's own package, "
        f"which has one, or have the machine's owner allow this browser with: {command}"
    )
