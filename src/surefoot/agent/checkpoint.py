"""All that a run needs to go on from, and the file that holds it."""

import hashlib
import json
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ValidationError, field_serializer, field_validator

from surefoot.agent.evidence import Ledger
from surefoot.agent.repeated_writes import Commit
from surefoot.agent.results import Ending, Partial
from surefoot.engine.browser.site_data import SiteData
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.writes import GATEWAY_GAVE_UP, Fate, Request
from surefoot.errors import InputError
from surefoot.models import Message, Usage, dump_messages, load_messages
from surefoot.storage import read_json, sole_use, write_atomic


class Doubt(BaseModel):
    """A write that is under way, or whose outcome never became known."""

    what: str
    commits: list[Commit]
    answered: bool = False
    """Whether its call returned."""


class State(BaseModel):
    version: Literal[1]
    terms: dict[str, str]
    """A digest of each thing that must not change across a resume."""
    messages: list[Message] = []
    whole_from: int = 1
    """The messages before this one are never changed again."""
    steps: int = 0
    seconds: float = 0
    usage: Usage = Usage()
    setup_begun: int = 0
    """How many of the initial actions have been attempted."""
    ledger: Ledger = Ledger()
    partial: list[Partial] = []
    writes: list[Request] = []
    commits: list[Commit] = []
    doubt: Doubt | None = None
    url: str | None = None
    avoid_url: str | None = None
    """An address that a form may have been sent to by GET, so that opening it would send the form again."""
    tab: str | None = None
    next_ref: int = 1
    logins: SiteData | None = None
    journal: list[Entry] = []
    success: Ending | None = None

    @field_serializer("messages")
    def _dump(self, messages: list[Message]) -> dict[str, Any]:
        return dump_messages(messages)

    @field_validator("messages", mode="plain")
    @classmethod
    def _load(cls, saved: object) -> list[Message]:
        return load_messages(saved)

    @field_validator("journal", mode="before")
    @classmethod
    def _with_fates(cls, journal: Any) -> Any:
        """Release 0.2.0 stored a write with the facts that its fate followed from."""
        with suppress(TypeError, LookupError, AttributeError):  # It is no journal, as the validation will say.
            for write in (write for entry in journal for write in (entry.get("effect") or {}).get("writes", ())):
                if "fate" not in write:
                    write.update(number=0, fate=_fate_of(write), harmless=False)
        return journal

    @classmethod
    def new(cls, terms: dict[str, Any]) -> Self:
        return cls(version=1, terms=_digests(terms))

    @classmethod
    def load(cls, path: Path, *wordings: dict[str, Any]) -> Self:
        """`wordings` are the run's terms, in each way that a release has written them."""
        try:
            state = cls.model_validate(read_json(path, "checkpoint"))
        except ValidationError as error:
            message = f"{path} is not a checkpoint of this version of Surefoot. Start a new run."
            raise InputError("bad_checkpoint", message) from error
        same = {name for terms in wordings for name, _ in _digests(terms).items() & state.terms.items()}
        if changed := [name for name in wordings[0] if name not in same]:
            message = f"Changed since the checkpoint: {', '.join(changed)}. Resume with the same, or start a new run."
            raise InputError("checkpoint_mismatch", message, changed=changed)
        return state

    def save(self, path: Path) -> None:
        write_atomic(path, json.dumps(self.model_dump(mode="json", by_alias=True)))


def held(path: Path) -> AbstractContextManager[None]:
    """Two processes that went on from one checkpoint would each do the next write."""
    return sole_use(path, "checkpoint")


def _fate_of(write: dict[str, Any]) -> Fate:
    status = write["request"]["status"]
    if status is None or status in GATEWAY_GAVE_UP:
        return "unanswered"
    return "refused" if status >= 400 or write.get("turned_down") else "accepted"


def _digests(terms: dict[str, Any]) -> dict[str, str]:
    texts = {name: json.dumps(value, sort_keys=True, default=str) for name, value in terms.items()}
    return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in texts.items()}
