"""A program in a file, which replays as a recipe does: it gets the dictionary `vars`, and leaves `outputs`."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from surefoot.errors import InputError
from surefoot.storage import read_text

_VARIABLE = re.compile(r"""\bvars(?:(\[)|\.get\()\s*["']([^"'\n]+)["']""")
_STRING = re.compile(r"""#.*|(\w*)("{3}.*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')""")


@dataclass(frozen=True, slots=True)
class SavedProgram:
    code: str
    folder: Path | None = field(default=None, compare=False, repr=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        code = read_text(path, "program")
        if not code.strip():
            raise InputError("file_invalid", f"The program {path} is empty.", path=str(path))
        return cls(code, path.resolve().parent)

    @classmethod
    def with_variables(cls, code: str, values: Mapping[str, str]) -> Self:
        """Each string that is just one of the values becomes that variable."""
        names, used = {value: name for name, value in values.items()}, set()

        def swap(found: re.Match[str]) -> str:
            if found[1] or not found[2] or (name := names.get(found[2][1:-1])) is None:
                return found[0]
            used.add(name)
            return f"vars[{json.dumps(name, ensure_ascii=False)}]"

        program = cls(_STRING.sub(swap, code).rstrip() + "\n")
        if unused := [name for name in values if name not in used]:
            message = f"No string in the program is just the value given for {unused[0]}."
            raise InputError("unused_variable", f"{message} Give each value exactly as it was written.")
        return program

    @property
    def variables(self) -> list[str]:
        return list(dict.fromkeys(name for _, name in _VARIABLE.findall(self.code)))

    @property
    def first_url(self) -> str:
        found = re.search(r"""https?://[^\s"'{]+""", self.code)
        return found[0] if found else ""

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """Raises `InputError` for a variable that it does not read, or for one that it needs and is not given."""
        read_by_name = self.code.count("vars") == len(_VARIABLE.findall(self.code))
        if read_by_name and (unknown := [name for name in given if name not in self.variables]):
            known = f"It has: {', '.join(self.variables)}." if self.variables else "It has none."
            raise InputError("unknown_variable", f"The program has no variable {unknown[0][:40]!r}. {known}")
        needed = dict.fromkeys(name for bracket, name in _VARIABLE.findall(self.code) if bracket)
        if missing := [name for name in needed if name not in given]:
            raise InputError("missing_variable", f"Give a value for: {', '.join(missing)}.", names=missing)
        return dict(given)


def is_program(path: Path | str) -> bool:
    return Path(path).suffix.lower() == ".py"
