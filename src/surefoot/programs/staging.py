"""What a job has saved. It takes its place only when the job has ended well."""

import secrets
from dataclasses import dataclass
from pathlib import Path

from surefoot.errors import InputError
from surefoot.policy import marks
from surefoot.policy.files import REPLACING, FilePolicy
from surefoot.render.lines import inert


@dataclass(frozen=True, slots=True)
class _Staged:
    content: str
    what: str
    """Such as "230 rows"."""


class StagedFiles:
    """Nothing is on the disk before `commit` or `set_aside`. Each gives the lines that tell of it."""

    def __init__(self, files: FilePolicy, run: str | None = None) -> None:
        """The rows of one `run` keep the file that was there before the first of them."""
        self.rehearsing = False
        """A dry run saves nothing."""
        self._files = files
        self._run = run or secrets.token_hex(8)
        self._staged: dict[Path, _Staged] = {}
        self._refused: dict[Path, _Staged] = {}

    def content_of(self, path: Path) -> str | None:
        return self._staged[path].content if path in self._staged else None

    def stage(self, path: str, content: str, what: str, *, keep_if_refused: bool) -> Path:
        """Raises `InputError` now for a file that could not be replaced later."""
        file = self._files.writable(path)
        try:
            self._check(file)
        except InputError:
            if keep_if_refused:
                self._refused[file] = _Staged(content, what)
            raise
        self._staged[file] = _Staged(content, what)
        return file

    def commit(self) -> list[str]:
        """Raises `InputError`, after which what is left can be set aside."""
        if self.rehearsing:
            return self.set_aside()
        for file in self._staged:
            self._check(file)
        lines = []
        for file, staged in list(self._staged.items()):
            with marks.alone_at(file):
                if replaces := self._check(file):
                    self._keep_previous(file)
                marks.write_marked(file, staged.content, self._run)
            del self._staged[file]
            lines.append(f"Saved {staged.what} to {inert(str(file))}{REPLACING * replaces}.")
        self.discard()
        return lines

    def set_aside(self) -> list[str]:
        """The job has failed, and what it gathered may not be had again."""
        lines = []
        for file, staged in (self._refused | self._staged).items():
            if self.rehearsing:
                lines.append(f"Not saved, as this is a dry run: {inert(str(file))} ({staged.what}).")
                continue
            aside = file.with_name(f"{file.name}.unfinished")
            try:
                with marks.alone_at(aside):
                    marks.refuse_if_foreign(aside)
                    marks.write_marked(aside, staged.content)
                where = f"What the job had for it ({staged.what}) is in {inert(aside.name)}."
            except InputError as error:
                where = f"What the job had for it could not be kept: {inert(error.message)}"
            lines.append(f"Not saved: {inert(str(file))}. {where}")
        self.discard()
        return lines

    def discard(self) -> None:
        self._staged.clear()
        self._refused.clear()

    def _check(self, file: Path) -> bool:
        """Whether there is something to replace."""
        if replaces := self._files.destination(str(file), "data").replaces:
            marks.refuse_if_foreign(_previous(file))
        return replaces

    def _keep_previous(self, file: Path) -> None:
        if marks.run_of(file) != self._run:
            marks.write_marked(_previous(file), file.read_bytes())


def _previous(file: Path) -> Path:
    return file.with_name(f"{file.name}.previous")
