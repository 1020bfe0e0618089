"""A file that is whole at every moment, and whose cost to update does not grow with its size."""

import os
from collections.abc import Hashable, Mapping
from pathlib import Path

from surefoot.storage import write_atomic

HEAD_BYTES = 48 * 2**10
_WASTE = 4 * 2**20


class LiveFile:
    """A head of a fixed size, and then pieces. A piece is replaced by adding the new one and blanking the old.

    So it suits a format in which spaces and the order of the pieces mean nothing. It outlasts a kill of the process,
    and is not synced to outlast a power cut.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[Hashable, tuple[int, int]] = {}
        self._waste = 0
        write_atomic(path, b" " * HEAD_BYTES)

    def update(self, head: str, pieces: Mapping[Hashable, str]) -> None:
        """An empty piece is taken out."""
        with self._path.open("r+b") as file:
            outdated = [self._places.pop(key) for key in pieces if key in self._places]
            size = file.seek(0, os.SEEK_END)
            for key, text in pieces.items():
                if length := file.write(text.encode(errors="replace")):
                    self._places[key] = size, length
                    size += length
            for start, length in outdated:
                file.seek(start)
                self._waste += file.write(b" " * length)
            file.seek(0)
            file.write(head.encode(errors="replace")[:HEAD_BYTES].ljust(HEAD_BYTES))
        if self._waste > max(_WASTE, size // 2):
            self._close_up()

    def _close_up(self) -> None:
        old = self._path.read_bytes()
        new, places = bytearray(old[:HEAD_BYTES]), {}
        for key, (start, length) in self._places.items():
            places[key] = len(new), length
            new += old[start : start + length]
        write_atomic(self._path, bytes(new))
        self._places, self._waste = places, 0
