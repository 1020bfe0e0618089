"""What a person is asked to allow."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Proposal:
    """What a plan would do to one record."""

    number: int
    record: str
    """Its name for a person, such as "#1042 Printer is offline"."""
    changes: tuple[tuple[str, str | None, str], ...]
    """Field, old value (None if unknown) and new value. There may be none."""
    writes: tuple[str, ...]
    """Such as "PATCH /items/7"."""
    unforeseen: str = ""
    """What the dry run could not see, if anything."""
