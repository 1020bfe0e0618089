"""Keeping what was typed into password, code and card fields out of a recipe, wherever else it turned up."""

import json
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import unquote_plus

from surefoot.engine.features.action_recorder import alias_for
from surefoot.engine.values.journal import Entry
from surefoot.policy.typed_secrets import TypedSecrets

_OURS = ("op", "kind", "role", "tag", "type", "secret", "format", "output", "answer", "go", "button")


class Passwords:
    """Those of some entries. `typed` knows more, such as what single keys added up to."""

    def __init__(self, entries: Sequence[Entry], typed: TypedSecrets | None) -> None:
        self._entries = entries
        self._typed = typed or TypedSecrets()
        self._fields: dict[str, str] = {}
        for entry in entries:
            text, field = entry.step and entry.step.text, (entry.target or {}).get("name", "")
            if text and is_masked(entry):
                self._fields.setdefault(text, field)
                if not typed:
                    self._typed.add(text, [field])
            elif text and entry.step and entry.step.op == "dialog" and self._typed.holds(text):
                self._fields.setdefault(text, field)
            elif text and not typed:
                self._typed.note_plain(text)

    def __contains__(self, text: str) -> bool:
        return text in self._fields or self._is_telling(text)

    def needed_elsewhere(self, variables: Mapping[str, str]) -> dict[str, str]:
        """Those that a step needs and cannot get from a secret, as in a check or an address, with names for them."""
        entries = [each for each in self._entries if not is_masked(each)]
        answers = {each.step.text for each in entries if each.step and each.step.op == "dialog"}
        used = "\n".join(map(_texts_of, entries))
        needed: dict[str, str] = {}
        for text in dict.fromkeys([*self._fields, *self._typed.texts]):
            wanted = (text in answers and text in self._fields) or (text in used and self._is_telling(text))
            if wanted and text not in variables.values():
                name = alias_for(self._fields.get(text) or self._typed.label_of(text)).lstrip("0123456789") or "code"
                while name in variables or name in needed:
                    name += "_"
                needed[name] = text
        return needed

    def taken_out_of(self, written: Any) -> Any:
        """What only describes a target or a result can do without them."""
        if isinstance(written, dict):
            return {key: each if key in _OURS else self.taken_out_of(each) for key, each in written.items()}
        if isinstance(written, list | tuple):
            return list(map(self.taken_out_of, written))
        return self._typed.mask(written) if isinstance(written, str) else written

    def _is_telling(self, text: str) -> bool:
        return self._typed.holds(text) and self._typed.mask(text) != text


def is_masked(entry: Entry) -> bool:
    return bool(entry.step and entry.step.op in ("fill", "type") and entry.target and entry.target.get("masked"))


def _texts_of(entry: Entry) -> str:
    step = entry.step
    check = entry.check or (step.check if step else None)
    texts = [
        step.text if step else None,
        check.value if check else None,
        unquote_plus(entry.arguments.get("url") or ""),
    ]
    target = [(entry.target or {}).get(key) for key in ("name", "row")]
    return "\n".join([*filter(None, texts), json.dumps(target, ensure_ascii=False)])
