"""Small JSON files that one command writes and a later one reads."""

import json
from pathlib import Path
from typing import Any


def save(path: Path, content: object) -> None:
    """A reader sees the old content or the new, and never half of either."""
    draft = path.with_suffix(".draft")
    draft.write_text(json.dumps(content), encoding="utf-8")
    draft.replace(path)


def load(path: Path) -> Any:
    return json.loads(path.read_bytes())
