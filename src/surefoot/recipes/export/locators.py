"""One Playwright locator for a target: the one that a person would write, where the recording allows it.

None of them takes the first of several matches, so Playwright's strict mode still refuses an ambiguous target.
"""

import re

from surefoot.recipes.export.dialect import Code, Dialect, Value
from surefoot.recipes.format import Target
from surefoot.recipes.variables import names_in

_ROLES = frozenset((
    "button", "checkbox", "combobox", "gridcell", "heading", "img", "link", "listbox", "menuitem", "menuitemcheckbox",
    "menuitemradio", "option", "radio", "searchbox", "slider", "spinbutton", "switch", "tab", "textbox", "treeitem",
))  # fmt: skip
_FIELDS = ("input", "select", "textarea")


class Locators:
    def __init__(self, code: Dialect) -> None:
        self._code = code

    def of(self, page: Code, aim: Target | str, *, field: bool = False) -> Code:
        """`field` says that a bare name is the label of a field."""
        if isinstance(aim, str):
            return self._by_words(page, aim, field)
        scope = self.scope(page, aim)
        if not aim.row:
            return self._own(scope, aim)
        cells: list[Value] = [self._code.text(cell) for cell in aim.row]
        if not _is_plain_table_row(aim):
            rows = re.findall(r"> (tr|li|article)\b", aim.path) or ["body *"]
            return self._code.helper("in_row", scope, rows[-1], cells, self._own(scope, aim))
        row = self._code.call(scope, "get_by_role", "row")
        for cell in cells:
            row = self._code.call(row, "filter", has=self._code.call(scope, "get_by_text", cell, exact=True))
        return self._own(row, aim)

    def scope(self, page: Code, aim: Target | str) -> Code:
        """The page or frame that a target is in."""
        scope = page
        for mark in aim.frame if isinstance(aim, Target) else ():
            if mark.name:
                named = _attribute("name", mark.name)
                scope = self._code.call(scope, "frame_locator", f"iframe{named}, frame{named}")
            elif mark.path:
                found = self._code.helper("frame_at", page, mark.path)
                scope = found if (awaited := self._code.awaited(found)) == found else Code(f"({awaited})")
            else:
                scope = self._code.call(scope, "frame_locator", 'iframe:is([srcdoc], :not([src]), [src^="about:"])')
        return scope

    def visible(self, locator: Code) -> Code:
        return self._code.call(locator, "filter", visible=True)

    def _own(self, scope: Code, target: Target) -> Code:
        code = self._code
        by_words, by_attribute = self._by_name(scope, target), self._by_attribute(scope, target)
        if by_words and names_in(target.name):
            return by_words  # Its attributes and its place are those of the value that was recorded.
        if target.css and not (by_words and target.accessible and target.unique):
            return self.visible(code.call(scope, "locator", code.text(f"css={target.css}")))
        if by_words and target.unique and (target.accessible or target.label or not by_attribute):
            return by_words
        if by_attribute and (target.unique or target.id or target.id_tail):
            return by_attribute
        if not target.path:
            return by_attribute or by_words or code.call(scope, "get_by_role", target.role)
        by_place = code.call(scope, "locator", f"css={_tail(target.path) if target.row else target.path}")
        return code.call(by_words, "and_", by_place) if by_words else by_place

    def _by_name(self, scope: Code, target: Target) -> Code | None:
        code = self._code
        if target.name and target.accessible and target.role in _ROLES:
            name, exact = self._words(target.name)
            return code.call(scope, "get_by_role", target.role, name=name, **exact)
        for method, words in (("get_by_label", target.label), ("get_by_placeholder", target.placeholder)):
            if words and target.name:
                name, exact = self._words(words) if method == "get_by_label" else (code.string(words), {})
                return code.call(scope, method, name, **exact)
        # The name of any other control was borrowed from its looks or its surroundings, and is not its text.
        if target.name and target.tag not in _FIELDS and (target.role == "text" or not _may_be_icon(target)):
            name, exact = self._words(target.name)
            return self.visible(code.call(scope, "get_by_text", name, **exact))
        return None

    def _words(self, template: str) -> tuple[Code, dict[str, Value]]:
        """A name that was cut short can only be matched as a part."""
        return self._code.text(template.removesuffix("…")), {} if template.endswith("…") else {"exact": True}

    def _by_attribute(self, scope: Code, target: Target) -> Code | None:
        if target.test_id and target.test_attribute == "data-testid":
            return self._code.call(scope, "get_by_test_id", target.test_id)
        if target.test_id and re.fullmatch(r"[\w-]+", target.test_attribute):
            selector = _attribute(target.test_attribute, target.test_id)
        elif target.id:
            plain = re.fullmatch(r"[A-Za-z][\w-]*", target.id)
            selector = f"#{target.id}" if plain else _attribute("id", target.id)
        elif target.id_tail:
            selector = _attribute("id$", target.id_tail)
        elif target.field:
            selector = _attribute("name", target.field) + (_attribute("value", target.choice) if target.choice else "")
        else:
            return None
        return self._code.call(scope, "locator", selector)

    def _by_words(self, page: Code, words: str, field: bool) -> Code:
        code, text = self._code, self._code.text(words)
        if words.startswith("css="):
            return self.visible(code.call(page, "locator", text))
        if field:
            usual = code.call(page, "get_by_label", text, exact=True)
            other = code.call(page, "get_by_placeholder", text, exact=True)
        else:
            usual = code.call(page, "get_by_text", text, exact=True)
            other = code.call(code.call(page, "get_by_label", text, exact=True), "filter", has_not_text=text)
        return self.visible(code.call(usual, "or_", other))


def _is_plain_table_row(target: Target) -> bool:
    """In a table that is not nested, and known by whole cells."""
    in_part = any(cell in other and cell != other for cell in target.row for other in target.cells)
    return len(re.findall(r"> tr\b", target.path)) == 1 and not in_part


def _may_be_icon(target: Target) -> bool:
    words = re.findall(r"\w+", target.name.lower())
    return target.tag in ("img", "svg", "i") or all(word in f"{target.classes} {target.id}".lower() for word in words)


def _tail(path: str) -> str:
    """Where an element stands within its row."""
    return " > ".join(path.split(" > ")[-2:])


def _attribute(name: str, value: str) -> str:
    escaped = re.sub(r'[\\"]', r"\\\g<0>", value)
    return '[{}="{}"]'.format(name, re.sub(r"[\x00-\x1f]", lambda found: f"\\{ord(found[0]):x} ", escaped))
