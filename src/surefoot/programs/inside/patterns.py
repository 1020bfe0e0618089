"""The `re` module as Python has it, on top of Monty's.

Monty ignores `re.ASCII`, lets `$` match only at the very end, skips an empty match that follows another match, and
misreads the escapes in a replacement.
"""

import re
from typing import Any

FLAGS = re.compile(r"(?:\(\?[aimsux]+\))*")
PATTERN_PART = re.compile(r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|.")
SET_PART = re.compile(r"(?s)\\.|.")
REPLACEMENT_PART = re.compile(r"(?s)\\g<[^>]*>|\\0[0-7]{0,2}|\\[0-7]{3}|\\[0-9]{1,2}|\\.?|[^\\]+")
ESCAPES = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\\": "\\"}
ASCII_SETS = {
    r"\d": "0-9",
    r"\w": "0-9A-Z_a-z",
    r"\s": r"\t-\r\x20-\x20",
    r"\D": r"\x00-\x2f\x3a-\U0010ffff",
    r"\W": r"\x00-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\U0010ffff",
    r"\S": r"\x00-\x08\x0e-\x1f\x21-\U0010ffff",
}
ASCII_EDGES = {r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))", r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))"}
COMPILED: dict[Any, Any] = {}
MOST_COMPILED = 200


def in_ascii(part: str) -> str:
    if part in ASCII_EDGES:
        return ASCII_EDGES[part].replace(r"\w", in_ascii(r"\w"))
    if part in ASCII_SETS:
        return "[" + ASCII_SETS[part] + "]"
    return "".join([ASCII_SETS.get(each, each) for each in SET_PART.findall(part)]) if part[0] == "[" else part


def replacement_parts(replacement: str) -> list[Any]:
    """Each is a text, or a list that holds the number or name of a group."""
    found: list[Any] = []
    for part in REPLACEMENT_PART.findall(replacement):
        rest = part[1:]
        if part[0] != "\\":
            found.append(part)
        elif rest[:2] == "g<":
            found.append([int(rest[2:-1]) if rest[2:-1].isdigit() else rest[2:-1]])
        elif rest.isdigit():
            found.append(chr(int(rest, 8)) if rest[0] == "0" or len(rest) == 3 else [int(rest)])
        elif rest not in ESCAPES and (not rest or (rest.isascii() and rest.isalpha())):
            raise ValueError(f"bad escape {part} in the replacement. Write a backslash twice.")
        else:
            found.append(ESCAPES.get(rest, part))
    return found


class Pattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self.flags = pattern, flags
        self.plain = re.compile(pattern, flags)
        self.inline = FLAGS.findall(pattern)[0]
        parts = PATTERN_PART.findall(pattern[len(self.inline) :])
        if flags & re.ASCII or "a" in self.inline:
            parts = [in_ascii(part) for part in parts]
            self.plain = re.compile(self.inline + "".join(parts), flags)
        self.body = "".join(parts)
        self.before_newline = self.body
        if not (flags & re.MULTILINE or "m" in self.inline):
            self.before_newline = "".join([r"(?=\n?\Z)" if part == "$" else part for part in parts])
        self.may_be_empty = self.plain.search("") is not None

    def __repr__(self) -> str:
        return f"re.compile({self.pattern!r})"

    def native(self, string: str) -> Any:
        if self.before_newline != self.body and string[-1:] == "\n":
            return re.compile(self.inline + self.before_newline, self.flags)
        return self.plain

    def search(self, string: str) -> Any:
        return self.native(string).search(string)

    def match(self, string: str) -> Any:
        return self.native(string).match(string)

    def fullmatch(self, string: str) -> Any:
        return self.native(string).fullmatch(string)

    def matches(self, string: str, most: int = 0) -> list[Any]:
        found = list(self.native(string).finditer(string))
        if self.may_be_empty:
            ends = {each.end() for each in found} - {each.start() for each in found}
            body = self.before_newline + ("\n" if "x" in self.inline else "")
            ahead = re.finditer(self.inline + "(?=" + body + ")", string, self.flags) if ends else iter([])
            found = sorted(found + [each for each in ahead if each.start() in ends], key=lambda each: each.span())
        return found[: max(most, 0)] if most else found

    def finditer(self, string: str) -> Any:
        return iter(self.matches(string))

    def findall(self, string: str) -> Any:
        if not self.may_be_empty:
            return self.native(string).findall(string)
        found = [[group or "" for group in each.groups() or [each.group()]] for each in self.matches(string)]
        return [groups[0] if len(groups) == 1 else tuple(groups) for groups in found]

    def split(self, string: str, maxsplit: int = 0) -> Any:
        if not self.may_be_empty:
            return self.native(string).split(string, maxsplit)
        pieces, at = [], 0
        for each in self.matches(string, maxsplit):
            pieces.extend([string[at : each.start()], *each.groups()])
            at = each.end()
        return [*pieces, string[at:]]

    def sub(self, repl: Any, string: str, count: int = 0) -> Any:
        if isinstance(repl, str) and "\\" not in repl and not (repl and self.may_be_empty):
            return self.native(string).sub(repl, string, count)
        return self.subn(repl, string, count)[0]

    def subn(self, repl: Any, string: str, count: int = 0) -> Any:
        parts = replacement_parts(repl) if isinstance(repl, str) else None
        found, pieces, at = self.matches(string, count), [], 0
        for each in found:
            pieces.append(string[at : each.start()])
            if parts is None:
                made = repl(each)
                pieces.append("" if made is None else made)
            else:
                pieces.extend([part if isinstance(part, str) else each.group(part[0]) or "" for part in parts])
            at = each.end()
        return "".join(pieces) + string[at:], len(found)


def compiled(pattern: Any, flags: int = 0) -> Any:
    if isinstance(pattern, Pattern):
        return pattern
    if not isinstance(pattern, str):
        return re.compile(pattern, flags)
    if (pattern, flags) not in COMPILED:
        if len(COMPILED) >= MOST_COMPILED:
            COMPILED.clear()
        COMPILED[pattern, flags] = Pattern(pattern, flags)
    return COMPILED[pattern, flags]


class Re:
    def __init__(self) -> None:
        self.Pattern = Pattern

    def compile(self, pattern: Any, flags: int = 0) -> Any:
        return compiled(pattern, flags)

    def search(self, pattern: Any, string: str, flags: int = 0) -> Any:
        return compiled(pattern, flags).search(string)

    def match(self, pattern: Any, string: str, flags: int = 0) -> Any:
        return compiled(pattern, flags).match(string)

    def fullmatch(self, pattern: Any, string: str, flags: int = 0) -> Any:
        return compiled(pattern, flags).fullmatch(string)

    def finditer(self, pattern: Any, string: str, flags: int = 0) -> Any:
        return compiled(pattern, flags).finditer(string)

    def findall(self, pattern: Any, string: str, flags: int = 0) -> Any:
        return compiled(pattern, flags).findall(string)

    def split(self, pattern: Any, string: str, maxsplit: int = 0, flags: int = 0) -> Any:
        return compiled(pattern, flags).split(string, maxsplit)

    def sub(self, pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> Any:
        return compiled(pattern, flags).sub(repl, string, count)

    def subn(self, pattern: Any, repl: Any, string: str, count: int = 0, flags: int = 0) -> Any:
        return compiled(pattern, flags).subn(repl, string, count)


RE = Re()


def re_module(owner: Any) -> Any:
    return RE if type(owner).__name__ == "module" else owner
