"""A plan as a file: each write that a job would send, under the record that it is about."""

import hashlib
import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from surefoot.engine.values.changes import Change, JobWrite
from surefoot.errors import InputError
from surefoot.storage import read_json

VERSION = 1


class _Model(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)


class PlannedRecord(_Model):
    number: int
    record: str
    allowed: bool = True
    row: int | None = None
    """Of the rows file."""
    unforeseen: str = ""
    writes: tuple[JobWrite, ...]
    drafts: tuple[str, ...] = ()
    """What the page sends while its form is filled in. It is never sent, since a later write has all of it."""

    @property
    def changes(self) -> list[Change]:
        latest = {(each.record, each.field, each.old): each for write in self.writes for each in write.changes}
        return [each for each in latest.values() if each.old != each.new]

    @property
    def names(self) -> list[str]:
        return [name for write in self.writes[-1:] for name in write.records]

    @property
    def count(self) -> int:
        """One write may change many records, as when rows were ticked for it."""
        return max(1, len(self.names))


class Plan(_Model):
    version: Literal[1]
    id: str
    job: str
    made: str
    complete: bool
    """Whether the dry run reached the job's end."""
    unforeseen: tuple[str, ...] = ()
    records: tuple[PlannedRecord, ...]

    @classmethod
    def load(cls, path: Path | str) -> Self:
        path = Path(path)
        given = read_json(path, "plan")
        if not isinstance(given, dict) or not {"version", "records"} <= given.keys():
            raise InputError("plan_invalid", f"{path} is not a plan. A dry run makes one.", path=str(path))
        if isinstance(given["version"], int) and given["version"] > VERSION:
            raise InputError("plan_too_new", f"The plan {path} has version {given['version']}. Upgrade Surefoot.")
        try:
            plan = cls.model_validate(given)
        except ValidationError as error:
            problem = error.errors()[0]
            where = ".".join(map(str, problem["loc"]))
            raise InputError("plan_invalid", f"The plan {path} is not valid at {where}: {problem['msg']}.") from None
        if len({each.number for each in plan.records}) < len(plan.records):
            raise InputError("plan_invalid", f"Two records of the plan {path} have the same number.")
        return plan

    def to_json(self) -> str:
        """A request takes one line, so that the rest can be read."""
        data = self.model_dump(mode="json")
        requests: dict[str, object] = {}
        for write in (write for record in data["records"] for write in record["writes"]):
            requests[mark := f"{self.id} {len(requests)}"] = write["request"]
            write["request"] = mark
        parts = json.dumps(data, indent=1, ensure_ascii=False).split(f'"request": "{self.id} ')
        lines = (
            f'"request": {json.dumps(request, ensure_ascii=False)}{part.partition(chr(34))[2]}'
            for request, part in zip(requests.values(), parts[1:], strict=True)
        )
        return "".join([parts[0], *lines, "\n"])

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode(errors="replace")).hexdigest()

    @property
    def count(self) -> int:
        return sum(each.count for each in self.records)
