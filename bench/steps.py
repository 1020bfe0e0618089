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
    sequel: str = ""
    """What the reply says after it, up to the next row or element of its role."""


@dataclass(frozen=True)
class Target:
    """An element as a reader would pick it out of any product's view, though each words it a little differently."""

    role: str
    """A regular expression, since products disagree on the role of some widgets."""
    name: str
    """`*` stands for any text and `|` parts alternatives, which may be empty. Case and a closing colon do not count."""
    before: str = ""
    """Text that follows it, to tell apart the rows of a table."""

    @property
    def name_pattern(self) -> str:
        return "|".join(".*".join(map(re.escape, name.split("*"))) for name in self.name.split("|"))

    @property
    def words(self) -> str:
        """What to type into a plain text search for it."""
        return self.before or max(self.name.split("|")[0].split("*"), key=len).strip()

    def among(self, nodes: Sequence[Node]) -> Node | None:
        name = re.compile(rf"\s*(?:{self.name_pattern}):?\s*", re.IGNORECASE)
        named = (node for node in nodes if re.fullmatch(self.role, node.role) and name.fullmatch(node.name))
        return next((node for node in named if self.before in node.sequel), None)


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
    loads: bool = False
    """A button that leads to another page. Links, and fields that submit, are taken to do so."""
    moving: bool = False
    """The element is still sliding into place, which matters to a product that does not wait for that."""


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
class Rewrite:
    """Replace the text of a code or rich-text editor."""

    target: Target
    text: str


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
    """Choose an option of a scripted dropdown. The flags are what a skilled user would know about the widget."""

    target: Target
    option: str
    search: bool = False
    """The option is listed only once it has been typed."""
    remote: bool = False
    """The list comes from the server, a moment after the typing."""
    modal: bool = False
    """The list hides the rest of the page until it has faded out."""
    titled: bool = False
    """The options that can be clicked have a title and no role."""


Step = Click | Check | Fill | Rewrite | Type | Select | Pick
