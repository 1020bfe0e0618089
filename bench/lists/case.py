"""What a list's case is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bench.apps.application import PASSWORD, USER, Application, Instance
from bench.apps.changes import Record

LAST_LINE = 'save("x.csv", rows(all=True))'
ONE_PAGE_LINE = 'save("x.csv", rows())'


@dataclass(frozen=True, kw_only=True)
class Case:
    name: str
    steps: str
    """The program's lines up to the list. They start on the application's entrance."""
    records: Callable[[Instance], Sequence[Record]]
    """From the database, with each value as it is displayed, under its column's heading. The first names the record."""
    has_header: bool = True
    left_out: Sequence[str] = ()
    """What the list shows and `records` lacks."""

    def program(self, entrance: str, last_line: str) -> str:
        return f'open("{entrance}")\n{self.steps.strip()}\n{last_line}'


@dataclass(frozen=True)
class Site:
    application: Application
    cases: Sequence[Case]
    lengthen: Callable[[Instance], object] | None = None
    """Adds records to a copy that has just started, where the seed is too short."""


def sign_in(user_field: str, password_field: str = "Password", user: str = USER) -> str:
    return f'fill("{user_field}", "{user}"); fill("{password_field}", "{PASSWORD}"); press("Enter")\n'
