"""Every call and reply of one attempt, as a file to read."""

import json
import re
from pathlib import Path

from bench.drivers.base import Exchange


def write_transcript(folder: Path, task: str, product: str, transcript: list[Exchange]) -> None:
    entries = (f">>> {entry.tool or 'file'} {json.dumps(entry.arguments)}\n{entry.text}\n\n" for entry in transcript)
    name = re.sub(r"[^\w-]", "_", task)  # A task file's ids may hold anything.
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.{product}.txt").write_text("".join(entries), encoding="utf-8", errors="replace")
