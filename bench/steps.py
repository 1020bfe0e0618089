"""What a user means to do, in words that belong to no product. Each driver turns these into its product's calls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Node:
    """An element as a product's reply showed it."""

    ref: str
    role: str
    name: str


@dataclass(frozen=True)
class Target:
    """An element as a reader would pick it out of any product's view, though each words it a little differently."""

    role: str
    """A regular expression, since products disagree on the role of some widgets."""
    name: str
    """`*` stands for any text and `|` parts alternatives. Letter case and a label's closing colon do not count."""
    nth: int = 0

    @property
    def name_pattern(self) -> str:
        return "|".join(".*".join(map(re.escape, name.split("*"))) for name in self.name.split("|"))

    @property
    def words(self) -> str:
        """What to type into a plain text search for it."""
        return max(self.name.split("|")[0].split("*"), key=len).strip()

    def among(self, nodes: Sequence[Node]) -> Node | None:
        name = re.compile(rf"\s*(?:{self.name_pattern}):?\s*", re.IGNORECASE)
        matches = [node for node in nodes if re.fullmatch(self.role, node.role) and name.fullmatch(node.name)]
        return matches[self.nth] if self.nth < len(matches) else None


def button(name: str) -> Target:
    return Target("button", name)


def link(name: str) -> Target:
    return Target("link", name)


def field(name: str) -> Target:
    return Target("textbox|searchbox|spinbutton|password", name)


def checkbox(name: str) -> Target:
    return Target("checkbox|radio|switch", name)


def dropdown(name: str) -> Target:
    return Target("combobox|listbox", name)


@dataclass(frozen=True)
class Click:
    target: Target


@dataclass(frozen=True)
class Check:
    target: Target


@dataclass(frozen=True)
class Fill:
    """Replace a field's value, and press Enter afterwards if `submit` is set."""

    target: Target
    text: str
    submit: bool = False


@dataclass(frozen=True)
class Type:
    """Send keystrokes to a widget that takes nothing else."""

    target: Target
    text: str


@dataclass(frozen=True)
class Select:
    """Choose an option of a native `<select>`."""

    target: Target
    option: str


@dataclass(frozen=True)
class Pick:
    """Choose an option of a scripted dropdown. With `search`, the option is listed only once it has been typed."""

    target: Target
    option: str
    search: bool = False


Step = Click | Check | Fill | Type | Select | Pick
