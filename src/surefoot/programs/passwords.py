"""Passwords in a program's code: masked where the code is shown, and replaced where it is saved."""

import json
import re
from collections.abc import Collection, Iterable

from surefoot.engine.features.action_recorder import alias_for
from surefoot.errors import InputError
from surefoot.policy.redaction import MASK, without_texts
from surefoot.policy.secret_names import is_typed_secret
from surefoot.policy.typed_secrets import TypedSecrets
from surefoot.programs.literals import Literal, literals_of, rewritten

_SHORTEST_PIECE = 4
_COMMENT = re.compile(r"""(#.*)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_BEFORE_TEXT = re.compile(rb"(?:text\s*=\s*|(?<=,)(\s*))\Z")


def without_typing(code: str, typed: TypedSecrets, shown: Collection[str]) -> tuple[str, list[str]]:
    """For an onlooker: the code without all that it may type, and those texts. `shown` went into ordinary fields."""
    hidden = [
        each
        for each in literals_of(code)
        if _field_of(each, typed) or ((each.targets or each.credential) and not any(each.text in one for one in shown))
    ]
    texts = [each.text for each in hidden]
    return without_texts(set(texts) - set(shown), _masked(code, hidden)), texts


def without_passwords(code: str, typed: TypedSecrets) -> str:
    """For its author, line for line."""
    return typed.mask(_masked(code, [each for each in literals_of(code) if _field_of(each, typed)]))


def fit_to_save(code: str, typed: TypedSecrets) -> tuple[str, list[str]]:
    """Code that asks for its passwords, and notes that say how. Raises `InputError` if one cannot be taken out."""
    return _Saving(code, typed).result()


def _masked(code: str, literals: Iterable[Literal]) -> str:
    data = code.encode(errors="replace")
    return rewritten(
        code,
        ((each.start, each.end, f'"{MASK}"' + "\n" * data.count(b"\n", each.start, each.end)) for each in literals),
    )


def _field_of(literal: Literal, typed: TypedSecrets) -> str | None:
    """What the secret is called that a literal is, or has between its tabs and line breaks."""
    for text in _pieces(literal.text):
        if any(typed.went_into(text, target) if target else typed.holds(text) for target in literal.targets):
            return typed.label_of(text)
    # On a branch that was not taken, only names can tell.
    names = sorted(literal.sole_text_of | (literal.names if literal.targets else set()))
    return next((name.removeprefix("key ") for name in names if is_typed_secret(name, literal.text)), None)


def _pieces(text: str) -> list[str]:
    return [text, *re.split(r"[\t\r\n]+", text)]


class _Saving:
    def __init__(self, code: str, typed: TypedSecrets) -> None:
        self._code, self._typed = code, typed
        self._data = code.encode(errors="replace")
        self._aliases: dict[str, str] = {}
        self._notes: dict[str, None] = {}

    def result(self) -> tuple[str, list[str]]:
        literals = literals_of(self._code)
        changes = [change for each in literals if (change := self._change(each))]
        self._refuse_pieces(literals)
        code = _COMMENT.sub(lambda found: self._typed.mask(found[1] or "") or found[0], rewritten(self._code, changes))
        for number, line in enumerate(code.split("\n"), 1):
            if self._typed.mask(line) != line:
                raise _cannot_save(number)
        return code, list(self._notes)

    def _change(self, literal: Literal) -> tuple[int, int, str] | None:
        typed, text, field = self._typed, literal.text, _field_of(literal, self._typed)
        secrets = [each for each in _pieces(text) if field and typed.holds(each)] or [text] * bool(field)
        if typed.mask(text) != text:
            secrets += [each for each in typed.texts if each in text and typed.mask(each) != each]
        if not secrets:
            return None
        if literal.formatted:
            raise _cannot_save(literal.line)
        before = _BEFORE_TEXT.search(self._data, max(0, literal.start - 200), literal.start)
        if literal.fills and text in secrets and before:
            alias = self._alias(text, field)
            self._notes[f"A typed password became the secret {alias}. Put it in a --secrets file to replay."] = None
            return before.start(), literal.end, f'{(before[1] or b"").decode()}secret="{alias}"'
        parts = re.split(f"({'|'.join(map(re.escape, sorted(secrets, key=len, reverse=True)))})", text)
        terms = [
            self._variable(part, field) if index % 2 else json.dumps(part, ensure_ascii=False)
            for index, part in enumerate(parts)
            if part
        ]
        return literal.start, literal.end, terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"

    def _variable(self, secret: str, field: str | None) -> str:
        alias = self._alias(secret, field)
        self._notes[f"A typed password became the variable {alias}. Give its value to replay."] = None
        return f'vars["{alias}"]'

    def _alias(self, secret: str, field: str | None) -> str:
        if secret not in self._aliases:
            alias = alias_for(self._typed.label_of(secret) if self._typed.holds(secret) else field or "")
            taken = alias in self._aliases.values() or re.search(rf"vars\W+(get\W+)?{alias}\b", self._code)
            self._aliases[secret] = f"{alias}_{len(self._aliases) + 1}" if taken else alias
        return self._aliases[secret]

    def _refuse_pieces(self, literals: Iterable[Literal]) -> None:
        """A password that the code puts together is in the file as much as one that it states."""
        built = [each for each in self._typed.texts if each not in self._aliases]
        for literal in (each for each in literals if each.targets and len(each.text) >= _SHORTEST_PIECE):
            for secret in (each for each in built if literal.text in each and not literal.sole_text_of):
                if any(not target or self._typed.went_into(secret, target) for target in literal.targets):
                    raise _cannot_save(literal.line)


def _cannot_save(line: int) -> InputError:
    advice = "Keep that text in a string of its own and name it in vars, or use fill with secret=. Then run it again."
    return InputError("password_in_program", f"Not saved: line {line} holds a password, or a part of one. {advice}")
