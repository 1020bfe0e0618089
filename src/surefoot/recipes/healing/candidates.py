"""What speaks for and against an element being a recorded target. Replay and healing both judge by this."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from surefoot.engine.features.finder import ElementHandle
from surefoot.engine.values.names import fold, plain
from surefoot.engine.values.results import Control
from surefoot.recipes.format import FrameMark, Target
from surefoot.recipes.healing.attributes import (
    both_open_menus,
    same_field,
    same_form,
    same_place,
    same_request,
    spelled_out,
)
from surefoot.recipes.healing.meaning import Likeness, attribute_words, harmless, is_grave, likeness, subject_of

_FAMILIES = (
    ("button", "link", "menuitem", "tab", "option", "treeitem", "text"),
    ("textbox", "searchbox", "combobox", "listbox", "spinbutton", "date", "time"),
    ("checkbox", "switch", "menuitemcheckbox"),
    ("radio", "menuitemradio"),
)
ATTRIBUTES = ("test_id", "field", "id", "id_tail")
"""The locators that an author gives, strongest first."""


def family(role: str) -> tuple[str, ...]:
    """The roles that a redesign may turn `role` into."""
    return next((roles for roles in _FAMILIES if role in roles), (role,))


def attributes(target: Target) -> list[str]:
    return [value for key in ATTRIBUTES if (value := getattr(target, key))]


@dataclass(frozen=True)
class Candidate:
    """An element of the page as it is now, held against the target that is wanted."""

    wanted: Target
    found: Target
    element: ElementHandle
    behind: bool = False
    section_remains: bool = False
    holder: int = 0
    """Candidates of one document with the same number are in the same row."""

    def control(self, ref: str) -> Control:
        return Control(ref, self.found.role, self.found.name, row=" · ".join(self.found.row) or self.found.section)

    @cached_property
    def likeness(self) -> Likeness:
        wanted, found = self.wanted, self.found
        if not wanted.name or (wanted.label and plain(wanted.label) == plain(found.label)):
            return Likeness.SAME
        # A link that leads where it did is the same link, whatever it counts: "86 Open".
        if wanted.href and wanted.href == found.href and _shape(plain(wanted.name)) == _shape(plain(found.name)):
            return Likeness.SAME if re.search(r"[^\W\d]{2}", wanted.name) else likeness(wanted.name, found.name)
        if wanted.name in (wanted.field, wanted.id) and not wanted.accessible and self._keeps_its_attributes:
            return Likeness.SAME  # It had no label, and was called by an attribute that it still has.
        return likeness(*self._names)

    @property
    def _keeps_its_attributes(self) -> bool:
        return (self.wanted.field, self.wanted.id) == (self.found.field, self.found.id)

    @cached_property
    def _names(self) -> tuple[str, str]:
        """Without a subject that only one of them quotes, where the destination or the row says it as well."""
        (was, subject), (now, subject_now) = subject_of(self.wanted.name), subject_of(self.found.name)
        implied = "href" in self.agreeing or (subject or subject_now) in self.wanted.row
        return (was, now) if implied and bool(subject) != bool(subject_now) else (self.wanted.name, self.found.name)

    @cached_property
    def same_effect(self) -> bool:
        """Whether it does what the target did, by evidence other than its name."""
        wanted, found = self.wanted, self.found
        if not wanted.name or not self.same_frame:
            return False
        if wanted.role not in family("button"):
            return same_field(wanted, found)
        beside = any(was and was == now for was, now in ((wanted.before, found.before), (wanted.after, found.after)))
        same_menu = both_open_menus(wanted, found) and (beside or bool(wanted.row))
        return same_menu or same_request(wanted, found) or spelled_out(wanted, found)

    @cached_property
    def alike(self) -> bool:
        """Whether its name is the recorded one, or a rewording that is known to be harmless."""
        if self.likeness is not Likeness.CLOSE:
            return self.likeness is Likeness.SAME
        wanted = self.wanted
        context = attribute_words(" ".join([wanted.section, wanted.placeholder, *attributes(wanted)]))
        return harmless(*self._names, context, acts=wanted.role in family("button"))

    @cached_property
    def named(self) -> bool:
        was, now = self.wanted.name, self.found.name
        # "Guests (optional)" is another field than "Guests (required)", unless more than the name says otherwise.
        asides = set(re.findall(r"\((required|optional)\)", fold(was + now)))
        return bool(was) and plain(was) == plain(now) and len(asides) < 2

    @cached_property
    def agreeing(self) -> tuple[str, ...]:
        """The attributes that are as recorded."""
        wanted, found = self.wanted, self.found
        same = [
            key for key in (*ATTRIBUTES, "href") if getattr(wanted, key) and getattr(wanted, key) == getattr(found, key)
        ]
        if wanted.id_tail and "id_tail" not in same and found.id.endswith(wanted.id_tail):
            same.append("id_tail")
        # The buttons of a group share their field name.
        return tuple(key for key in same if key != "field" or wanted.choice == found.choice)

    @cached_property
    def disagreeing(self) -> tuple[str, ...]:
        """The attributes that both have, with other values."""
        pairs = {key: (getattr(self.wanted, key), getattr(self.found, key)) for key in (*ATTRIBUTES, "href")}
        differing = [key for key, (was, now) in pairs.items() if was and now and _shape(was) != _shape(now)]
        return tuple(key for key in differing if key != "href" or not self._rerouted)

    @property
    def _rerouted(self) -> bool:
        """Whether a link of the same name leads to the same record by a slightly different path."""
        return (
            self.named and bool(re.search(r"/\d", self.wanted.href)) and same_place(self.wanted.href, self.found.href)
        )

    @cached_property
    def same_section(self) -> bool:
        return likeness(self.wanted.section, self.found.section) >= Likeness.CLOSE

    @cached_property
    def neighbours(self) -> int:
        """How many of the two controls beside it are as recorded."""
        pairs = (self.wanted.before, self.found.before), (self.wanted.after, self.found.after)
        return sum(likeness(was, now) >= Likeness.CLOSE for was, now in pairs)

    @cached_property
    def same_frame(self) -> bool:
        wanted, found = self.wanted.frame, self.found.frame
        return len(wanted) == len(found) and all(map(_same_mark, wanted, found))

    @cached_property
    def same_row(self) -> bool:
        wanted, found = self.wanted, self.found
        if not wanted.row:
            return True
        if not found.cells and set(map(fold, wanted.row)) <= {fold(found.before), fold(found.after)}:
            return True  # An older recipe took a bar of buttons for a row.
        cells = {*map(fold, found.cells), *(fold(text) for _, text in found.columns)}
        row = set(map(fold, wanted.row))
        if not row <= cells or not all(self._has_whole(*each) for each in _whole_keys(wanted)):
            return False
        if not wanted.cells or set(map(fold, wanted.cells)) <= cells:
            return True
        # The rest of a row may change. It is another record if its key has too, or if the words are in another column.
        rekeyed = wanted.key and found.key and wanted.key != found.key
        in_its_column = any(column and fold(column) in map(fold, dict(found.columns)) for column, _ in wanted.columns)
        return not rekeyed and (in_its_column or not row.isdisjoint(map(fold, found.row)))

    def _has_whole(self, column: str, text: str) -> bool:
        """In any column, if the recorded one is no more."""
        pairs = self.found.columns
        there = [cell for name, cell in pairs if column and fold(name) == fold(column)] or [cell for _, cell in pairs]
        return not pairs or fold(text) in map(fold, there)

    @cached_property
    def forbidden(self) -> bool:
        """Whether it is known to be something else. No score and no model overrules this."""
        wanted, found = self.wanted, self.found
        if not self.same_row or (self.likeness is Likeness.OPPOSED and not self.same_effect):
            return True
        if wanted.name and found.role not in family(wanted.role):
            return True
        if wanted.tag and (wanted.type == "password") != (found.type == "password") and not self.named:
            return True
        # A bare number, such as a day, means something only together with its heading.
        if wanted.name.isdecimal() and wanted.section and likeness(wanted.section, found.section) is Likeness.OPPOSED:
            return True
        # It stood beside the target then, so it is not the target now.
        beside = {plain(wanted.before), plain(wanted.after)} - {""}
        return bool(wanted.name) and not self.named and plain(found.name) in beside

    def may_be_look_alike(self, among: "list[Candidate]") -> bool:
        """Whether its name may be all that it shares with the target. `among` is in the order of the page."""
        wanted = self.wanted
        if (wanted.row and wanted.unique) or not wanted.tag:  # A target written by hand has no more to go by.
            return False
        # Generated ids of like things end alike.
        if set(self.agreeing) - set(wanted.shared) - (set() if wanted.unique else {"id_tail"}):
            return False
        if not wanted.row and self.found.row and len({each.holder for each in among if each.named}) > 1:
            return True  # It was no record's, and now several have one.
        if wanted.unique and spelled_out(wanted, self.found):
            return False
        if wanted.twins:
            # Twins have only their order, which means something only while they are all as they were.
            twins = [each for each in among if each.same_section and each.alike]
            if wanted.row and len({each.holder for each in twins}) > 1:
                return True  # Rows come and go, so their order says nothing.
            in_order = len(twins) == wanted.twins + 1 and any(each is self for each in twins[wanted.nth :][:1])
            untouched = not self.disagreeing and (wanted.classes, wanted.id) == (self.found.classes, self.found.id)
            return not (in_order and untouched and self.neighbours == 2)
        if not self.same_section:
            return not (wanted.unique and self._only_surroundings_changed(among))
        return "href" in self.disagreeing and self.neighbours < 2

    def _only_surroundings_changed(self, among: "list[Candidate]") -> bool:
        """Whether it is the target under another heading, and not that heading's own control."""
        wanted, found = self.wanted, self.found
        if not self.section_remains and self.neighbours >= (2 if self.disagreeing else 1):
            return True
        if self.disagreeing or any(each.named and each is not self for each in among):
            return False
        if found.row and not wanted.row and not wanted.cells:
            return False  # It has become one record's.
        if wanted.name.isdecimal() and _pages_by(wanted.href) and _pages_by(wanted.href) == _pages_by(found.href):
            return self.named and self.neighbours > 0
        in_its_form = same_form(wanted, found)
        if in_its_form and wanted.sends and wanted.only_submit and found.only_submit:
            return True
        if not self.named or (wanted.form and not in_its_form):
            return False
        if self.section_remains:
            return in_its_form and (not found.section or (bool(wanted.sends) and self.neighbours > 0))
        if wanted.section and found.section:  # A heading may be all that says what the control acts on.
            return not is_grave(wanted.name) and in_its_form and not self._under_another_subject
        unchanged = (wanted.tag, wanted.classes) == (found.tag, found.classes)
        return in_its_form or self._rerouted or (unchanged and bool(wanted.classes or not found.section))

    @property
    def _under_another_subject(self) -> bool:
        return likeness(self.wanted.section, self.found.section) is Likeness.OPPOSED

    @cached_property
    def score(self) -> float:
        """How much of all that was recorded it matches."""
        wanted, found = self.wanted, self.found
        looks = ("role", "tag", "type", "choice", "placeholder", "key")
        return (
            {Likeness.SAME: 4, Likeness.CLOSE: 2}.get(self.likeness, 0)
            + self.named
            + 3 * min(len(self.agreeing), 2)
            + 2 * self.same_section
            + 2 * self.same_frame
            + 1.5 * self.neighbours
            + 2 * (not self.behind)
            + 0.5 * sum(getattr(wanted, key) == getattr(found, key) for key in looks)
            + 2 * _overlap(wanted.cells, found.cells)
            + _overlap(tuple(wanted.classes.split()), tuple(found.classes.split()))
        )


def clear_best(candidates: list[Candidate], margin: float) -> Candidate | None:
    """The candidate that leads all others by `margin`, if one does."""
    ranked = sorted(_in_one_row(candidates), key=lambda each: -each.score)
    leaders = [each for each in ranked if each.score > ranked[0].score - margin]
    # Links of one name that lead to one place are one choice.
    if len({(each.found.href, plain(each.found.name)) if each.found.href else each.element for each in leaders}) == 1:
        return leaders[0]
    return None


def _in_one_row(candidates: list[Candidate]) -> list[Candidate]:
    """Of several rows with the key, only what they say may choose one. Their neighbours would choose by place."""

    def rows(among: list[Candidate]) -> int:
        return len({each.holder for each in among if each.wanted.row})

    if rows(candidates) < 2 or len({each.found.href or each.holder for each in candidates}) == 1:
        return candidates
    unchanged = [each for each in candidates if each.wanted.cells and each.wanted.cells == each.found.cells]
    return unchanged if rows(unchanged) == 1 else []


def _whole_keys(target: Target) -> Iterable[tuple[str, str]]:
    """An older recipe has no columns. There a text was whole unless it only began one of the recorded cells."""
    return target.columns or [
        ("", text)
        for text in target.row
        if text in target.cells and not any(cell != text and cell.startswith(text) for cell in target.cells)
    ]


def _same_mark(was: FrameMark, now: FrameMark) -> bool:
    if was.name and now.name:
        return was.name == now.name
    # Another deployment may serve the same frame under a longer or a shorter path.
    return _shape(was.path).endswith(_shape(now.path)) or _shape(now.path).endswith(_shape(was.path))


def _shape(value: str) -> str:
    """Without the numbers and the query, which differ from one run to the next."""
    return re.sub(r"\d+", "0", re.sub(r"\?[^#]*", "", value))


def _pages_by(href: str) -> str:
    """An address without the number that ends its query. Releases count a list's pages from 0 or from 1."""
    return found[1] if (found := re.fullmatch(r"(.*\?.*=)\d+", href)) else ""


def _overlap(was: tuple[str, ...], now: tuple[str, ...]) -> float:
    return len(set(was) & set(now)) / len(set(was) | set(now)) if was and now else 0
