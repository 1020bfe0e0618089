"""What a sheet shows, where calamine gives only the stored value: 0042 and not 42, 15% and not 0.15."""

import re
from dataclasses import dataclass, field

Place = tuple[int, int]
"""A row and a column, from 0."""

ERROR = "shows the error {}. Mend the cell"
NOT_WORKED_OUT = "has a value that was never worked out. Open the workbook in a spreadsheet program, and save it"


@dataclass
class CellDisplay:
    shown: dict[Place, str] = field(default_factory=dict)
    """The text of each cell that may not show what it stores."""
    doubts: dict[Place, str] = field(default_factory=dict)
    """Why a cell must not be typed, and how to mend it."""
    regional: set[Place] = field(default_factory=set)
    """The dates and times that each computer shows in its own way."""
    hidden_rows: list[range] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """The first and the last cell of each merged area."""

    def show_number(self, place: Place, number: float, text: str) -> None:
        self.shown[place] = text
        if number < 0 and re.search("[1-9]", text) and not re.search("[-−(]", text):
            self.doubts[place] = "is negative, but shows no minus sign. Give it a format that has one"
