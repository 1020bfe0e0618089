"""What happened in a round, one JSON object a line."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock

from bench.apps.errand import Verdict

PICTURE_TOKENS = 1500


@dataclass(frozen=True, kw_only=True)
class Call:
    tool: str | None
    """None for reading a file that a reply pointed to, which costs tokens but is not counted as a call."""
    arguments: str
    reply: str
    is_error: bool
    pictures: list[str]
    seconds: float
    tokens: int
    """Of the reply, with its pictures."""
    sent_tokens: int


@dataclass(frozen=True, kw_only=True)
class HandIn:
    errand: str
    answer: str | None
    missing: list[str]
    wrong_writes: list[str]

    @property
    def verdict(self) -> Verdict:
        return Verdict(self.missing, self.wrong_writes)


@dataclass
class Attempt:
    """The calls since the hand-in before. Those after the last one have none."""

    calls: list[Call] = field(default_factory=list)
    hand_in: HandIn | None = None


def append(folder: Path, entry: Call | HandIn) -> None:
    with FileLock(folder / "log.lock"), (folder / "log.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps(asdict(entry)) + "\n")


def attempts(folder: Path) -> list[Attempt]:
    path, found = folder / "log.jsonl", [Attempt()]
    with FileLock(folder / "log.lock"):
        lines = path.read_bytes().splitlines() if path.exists() else []
    for entry in map(json.loads, lines):
        if "errand" in entry:
            found[-1].hand_in = HandIn(**entry)
            found.append(Attempt())
        else:
            found[-1].calls.append(Call(**entry))
    return found if found[-1].calls else found[:-1]


def handed_in(folder: Path) -> list[str]:
    return [attempt.hand_in.errand for attempt in attempts(folder) if attempt.hand_in]
