"""One Playwright locator for a target: the one that a person would write, where the recording allows it.

Only exact twins are told apart by their order, so Playwright's strict mode still refuses an ambiguous target.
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
        own = self._own(scope, aim)
        return self._code.helper("in_row", scope, [self._code.text(cell) for cell in aim.row], own) if aim.row else own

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
        return self._among_namesakes(scope, target, by_words or code.call(scope, "locator", f"css={_looks(target)}"))

    def _among_namesakes(self, scope: Code, target: Target, locator: Code) -> Code:
        if not target.unique and target.section:
            locator = self._code.helper("under", scope, self._code.text(target.section), locator)
        return self._code.call(locator, "nth", target.nth) if target.twins else locator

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
        test_id = "" if "test_id" in target.shared else target.test_id
        if test_id and target.test_attribute == "data-testid":
            return self._code.call(scope, "get_by_test_id", test_id)
        if test_id and re.fullmatch(r"[\w-]+", target.test_attribute):
            selector = _attribute(target.test_attribute, test_id)
        elif target.id and "id" not in target.shared:
            plain = re.fullmatch(r"[A-Za-z][\w-]*", target.id)
            selector = f"#{target.id}" if plain else _attribute("id", target.id)
        elif target.id_tail and target.unique:
            selector = _attribute("id$", target.id_tail)
        elif target.field and (target.unique or "field" not in target.shared):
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


def _may_be_icon(target: Target) -> bool:
    words = re.findall(r"\w+", target.name.lower())
    return target.tag in ("img", "svg", "i") or all(word in f"{target.classes} {target.id}".lower() for word in words)


def _looks(target: Target) -> str:
    """The last resort: its place, which in a row counts from the row, or else its tag and classes."""
    if target.path and target.row:
        return re.sub(r".*\b(tr|li|article)(:nth-of-type\(\d+\))? > |.* > ", "", target.path, count=1)
    classes = "".join(_attribute("class~", each) for each in target.classes.removesuffix("…").split()[:3])
    return target.path or (target.tag if re.fullmatch(r"[\w-]+", target.tag) else "*") + classes


def _attribute(name: str, value: str) -> str:
    escaped = re.sub(r'[\\"]', r"\\\g<0>", value)
    return '[{}="{}"]'.format(name, re.sub(r"[\x00-\x1f]", lambda found: f"\\{ord(found[0]):x} ", escaped))
