"""One Playwright locator for a target: the one that a person would write, where the recording allows it.

Only exact twins are told apart by their order, so Playwright's strict mode still refuses an ambiguous target.
"""

import re

from surefoot.errors import InputError
from surefoot.recipes.export.dialect import Code, Dialect, Value
from surefoot.recipes.format import Act, Target
from surefoot.recipes.variables import names_in

_TYPED = ("combobox", "listbox", "searchbox", "slider", "spinbutton", "textbox")
_TICKED = ("checkbox", "radio", "switch")
_ROLES = frozenset((
    *_TYPED, *_TICKED, "button", "gridcell", "heading", "img", "link", "menuitem", "menuitemcheckbox", "menuitemradio",
    "option", "tab", "treeitem",
))  # fmt: skip
_INPUTS = {"date": "[type=date], [type=datetime-local]", "time": "[type=time]", "file": "[type=file]"}
"""Roles of the view that Playwright does not have."""
FIELDS = ("input", "select", "textarea")


class Locators:
    def __init__(self, code: Dialect) -> None:
        self._code = code

    def of(self, page: Code, aim: Target | str, *, field: bool = False) -> Code:
        """All that may be the target, which may be nothing. `field` says that a bare name is the label of a field."""
        if isinstance(aim, str):
            return self._by_words(page, aim, field)
        scope = self.scope(page, aim)
        own = self._own(scope, aim)
        if not aim.row:
            return own
        columns = {text: column for column, text in aim.columns}
        cells: list[Value] = [
            [columns[text], self._code.text(text)] if columns.get(text) else self._code.text(text) for text in aim.row
        ]
        return self._code.helper("in_row", scope, cells, own)

    def one(self, page: Code, aim: Target | str, *, field: bool = False) -> Code:
        """The target once it is there. What else was recorded of it decides among namesakes."""
        code, found = self._code, self.of(page, aim, field=field)
        if isinstance(aim, str) or not (aim.tag or aim.twins):
            return found
        scope = self.scope(page, aim)
        if _goes_by_order(aim):
            return code.resolved(code.helper("twin", found, aim.nth, aim.twins + 1))
        if aim.row:  # Between rows, only what they say may decide.
            return code.resolved(code.helper("one", scope, found, [_tag(aim)]))
        like: list[Value] = [each for each in (_selector(aim), _href(aim)) if each]
        like.append(_classed(aim) if aim.tag in FIELDS or aim.accessible else f"{_classed(aim)}, {_classed(aim)} *")
        return code.resolved(code.helper("one", scope, found, like, *([code.text(aim.section)] if aim.section else [])))

    def narrowed(self, page: Code, step: Act, *, field: bool) -> Code:
        """The target of a step that was written by hand, with its role, row and region."""
        code, aim = self._code, step.target
        scope = self.scope(page, aim or "")
        if step.role and not isinstance(aim, Target):
            found = self._with_role(page, step.role, aim, field)
        else:
            found = self.of(page, aim, field=field) if aim else code.call(page, "locator", _controls(step.op))
        if isinstance(step.row, dict):
            cells: list[Value] = [[column, code.text(text)] for column, text in step.row.items()]
            found = code.helper("in_row", scope, cells, found)
        elif step.row:
            found = code.helper("row_saying", scope, code.text(step.row), found)
        if step.within and step.within.startswith("css="):
            return code.call(code.call(scope, "locator", code.text(step.within)), "locator", found)
        return code.helper("within", scope, code.text(step.within), found) if step.within else found

    def scope(self, page: Code, aim: Target | str) -> Code:
        """The page or frame that a target is in."""
        scope = page
        for mark in aim.frame if isinstance(aim, Target) else ():
            if mark.name:
                named = _attribute("name", mark.name)
                scope = self._code.call(scope, "frame_locator", f"iframe{named}, frame{named}")
            elif mark.path:
                scope = self._code.resolved(self._code.helper("frame_at", page, mark.path))
            else:
                scope = self._code.call(scope, "frame_locator", 'iframe:is([srcdoc], :not([src]), [src^="about:"])')
        return scope

    def visible(self, locator: Code) -> Code:
        return self._code.call(locator, "filter", visible=True)

    def _own(self, scope: Code, target: Target) -> Code:
        code = self._code
        by_words, by_attribute = self._by_name(scope, target), self._by_attribute(scope, target)
        if names_in(target.name) and by_words:
            return self._among_namesakes(scope, target, by_words)  # Its attributes are those of the recorded value.
        if by_words and target.unique and target.accessible:
            return by_words
        if target.css:
            return self.visible(code.call(scope, "locator", code.text(f"css={target.css}")))
        if by_words and target.unique and target.label:
            return by_words
        if by_attribute:
            return by_attribute
        return self._among_namesakes(scope, target, by_words or self._by_looks(scope, target))

    def _among_namesakes(self, scope: Code, target: Target, locator: Code) -> Code:
        if not target.unique and target.section:
            locator = self._code.helper("under", scope, self._code.text(target.section), locator)
        if target.twins and (target.accessible or _is_field(target)):
            return self._code.call(locator, "and_", self._code.call(scope, "locator", _tag(target)))
        return locator

    def _by_name(self, scope: Code, target: Target) -> Code | None:
        code, name = self._code, self._code.text(target.name)
        match _naming(target):
            case "role" if not target.tag:  # It was written by hand, for Playwright as much as for us.
                return code.call(scope, "get_by_role", target.role, name=name, exact=True)
            case "role":
                found = code.helper("by_role", scope, target.role, name)
                if (
                    _href(target)
                    and not names_in(target.name)
                    and re.search(r"\d.*[^\W\d]{2}|[^\W\d]{2}.*\d", target.name)
                ):
                    return code.call(found, "or_", code.helper("recounted", scope, name, _href(target)))
                return found
            case "label":
                return code.call(scope, "get_by_label", code.helper("called", code.text(target.label or target.name)))
            case "group":
                return code.helper("by_words", scope, name, True)
            case "placeholder":
                return code.call(scope, "get_by_placeholder", target.placeholder.removesuffix("…"))
            case "text":
                return self.visible(code.call(scope, "get_by_text", code.helper("called", name)))
        return None

    def _by_looks(self, scope: Code, target: Target) -> Code:
        code = self._code
        if not _is_field(target):
            return code.call(scope, "locator", f"css={_looks(target)}")
        control = code.call(scope, "locator", _kind(target))
        if target.row:
            return control
        if not target.name:
            return code.call(scope, "locator", f"css={_looks(target)}")
        if target.role in _TICKED:
            return code.helper("in_row", scope, [code.text(target.name)], control)
        return code.helper("captioned", scope, code.text(target.name), control)

    def _by_attribute(self, scope: Code, target: Target) -> Code | None:
        if target.test_id and target.test_attribute == "data-testid" and "test_id" not in target.shared:
            return self._code.call(scope, "get_by_test_id", target.test_id)
        return self._code.call(scope, "locator", selector) if (selector := _selector(target)) else None

    def _with_role(self, page: Code, role: str, words: str | None, field: bool) -> Code:
        code = self._code
        if words and role in _ROLES and not words.startswith(("css=", "has=")):
            return code.helper("by_role", page, role, code.text(words))
        kind = code.call(page, "locator", _INPUTS[role]) if role in _INPUTS else code.call(page, "get_by_role", role)
        return code.call(self._by_words(page, words, field), "and_", kind) if words else kind

    def _by_words(self, page: Code, words: str, field: bool) -> Code:
        code, text = self._code, self._code.text(words)
        if words.startswith("has="):
            raise InputError(
                "bad_argument", f"Playwright has no match for {words[:60]!r}. Give the name in the recipe."
            )
        if words.startswith("css="):
            return self.visible(code.call(page, "locator", text))
        return code.helper("by_words", page, text, field)


def goes_by_looks(target: Target) -> bool:
    """Whether a tag and classes are all that its locator has."""
    placed = target.row or target.path or (_is_field(target) and target.name)
    return not (_naming(target) or target.css or _selector(target) or placed)


def _goes_by_order(target: Target) -> bool:
    """The order of rows says nothing, so twins in them are left for Playwright to refuse."""
    apart = target.css or _selector(target) or (target.path and not _naming(target))
    return bool(target.twins) and not apart and not target.row


def _naming(target: Target) -> str:
    """Which of Playwright's ways finds it by its name, if any does."""
    if not target.name:
        return ""
    if target.accessible and target.role in _ROLES and target.tag != "summary":
        return "role"
    if target.label:
        return "label"
    if target.placeholder and target.tag in FIELDS:
        return "placeholder"
    if target.role == "group":
        return "group"
    if _is_field(target):
        return "label" if target.accessible else ""
    # The name of any other control was borrowed from its looks or its surroundings, and is not its text.
    return "text" if target.role == "text" or target.tag == "summary" or not _may_be_icon(target) else ""


def _is_field(target: Target) -> bool:
    return target.tag in FIELDS or target.role in (*_TYPED, *_TICKED)


def _selector(target: Target) -> str:
    """By the strongest attribute that its author gave to it alone."""
    if target.test_id and "test_id" not in target.shared and re.fullmatch(r"[\w-]+", target.test_attribute):
        return _attribute(target.test_attribute, target.test_id)
    if target.id and "id" not in target.shared:
        return f"#{target.id}" if re.fullmatch(r"[A-Za-z][\w-]*", target.id) else _attribute("id", target.id)
    if target.id_tail and target.unique:
        return _attribute("id$", target.id_tail)
    if target.field and (target.unique or "field" not in target.shared):
        return _attribute("name", target.field) + (_attribute("value", target.choice) if target.choice else "")
    return ""


def _href(target: Target) -> str:
    """The page may write it as a relative address."""
    end = re.sub(r".*(?=\?)|.*/(?=.)", "", target.href, count=1)
    return _attribute("href$", end) if end and not end.endswith("…") else ""


def _controls(op: str) -> str:
    """What a step means that gives only a row or a region."""
    if op in ("check", "uncheck"):
        return "[type=checkbox], [type=radio], [aria-checked]"
    if op in ("fill", "type", "select"):
        return ":is(input:not([type=checkbox], [type=radio]), textarea, select, [role=combobox]):visible"
    return ":is(a[href], button, [role=button]):visible"


def _tag(target: Target) -> str:
    return target.tag if re.fullmatch(r"[\w-]+", target.tag) else "*"


def _kind(target: Target) -> str:
    if target.drawn:
        return _classed(target.model_copy(update={"classes": target.classes.partition(" ")[0]}))
    if target.tag in FIELDS:
        return target.tag + (_attribute("type", target.type) if target.type not in ("", "text") else ":visible")
    return _attribute("role", target.role) + (", [contenteditable]" if target.role == "textbox" else "")


def _classed(target: Target) -> str:
    names = target.classes.removesuffix("…").split()[:3]
    return _tag(target) + "".join(
        f".{each}" if re.fullmatch(r"[A-Za-z][\w-]*", each) else _attribute("class~", each) for each in names
    )


def _may_be_icon(target: Target) -> bool:
    words = re.findall(r"\w+", target.name.lower())
    return target.tag in ("img", "svg", "i") or all(word in f"{target.classes} {target.id}".lower() for word in words)


def _looks(target: Target) -> str:
    """The last resort: its place, which in a row counts from the row, or else its tag and classes."""
    if target.path and target.row:
        return re.sub(r".*\b(tr|li|article)(:nth-of-type\(\d+\))? > |.* > ", "", target.path, count=1)
    return target.path or _classed(target)


def _attribute(name: str, value: str) -> str:
    escaped = re.sub(r'[\\"]', r"\\\g<0>", value)
    return '[{}="{}"]'.format(name, re.sub(r"[\x00-\x1f]", lambda found: f"\\{ord(found[0]):x} ", escaped))
