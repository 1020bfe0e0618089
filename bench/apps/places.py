"""Where the applications and their data live. None of it is in the repository."""

import os
import tempfile
from pathlib import Path

import platformdirs

REPOSITORY = Path(__file__).resolve().parents[2]


def cache() -> Path:
    """Installed programs and seeded data, which are slow to make."""
    chosen = os.environ.get("SUREFOOT_BENCH_CACHE")
    folder = Path(chosen).absolute() if chosen else platformdirs.user_cache_path("surefoot-bench")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def scratch(kind: str) -> Path:
    """For what is running. The path is short, for sockets, and `nobody` can pass through it, for Gitea."""
    root = Path(tempfile.gettempdir(), f"surefoot-bench-{os.geteuid()}")
    root.mkdir(exist_ok=True)
    if root.lstat().st_uid != os.geteuid():
        raise SystemExit(f"{root} belongs to another user. Set TMPDIR to another folder.")
    (root / kind).mkdir(exist_ok=True)
    for folder in (root, root / kind):
        folder.chmod(0o711)
    return root / kind


def plain_name(name: str, longest: int = 32) -> str:
    """Check a name that will be a folder's."""
    if not (name.isascii() and name.replace("-", "").isalnum() and len(name) <= longest):
        raise SystemExit(f"{name!r} cannot be a name. Use up to {longest} letters, digits and hyphens.")
    return name
