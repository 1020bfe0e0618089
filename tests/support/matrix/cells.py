"""The fields of the order form: how a value is drawn for each, and the step that a model would write from its label."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from random import Random
from typing import Any

from surefoot import Step, check, fill, select, uncheck, upload
from tests.widgets.apps.order import COUNTRIES, SIZES, TOPPINGS

NAMES = ["Ada Lovelace", "Zoë O'Neill", "Jean-Luc Marais", "Bo Li", "Søren Ødegård", "María de la Cruz"]


@dataclass(frozen=True)
class Cell:
    name: str
    """Also its key in the state that a form saves."""
    label: str
    draw: Callable[[Random], Any]
    """Gives a value in the form in which the server should receive it."""
    step: Callable[[str, Any, Path], Step]
    """Takes the label, the value, and a folder whose files may be uploaded."""

    def value(self, seed: str, initial: Any) -> Any:
        """Never the value that the form starts with, which a step could match by doing nothing."""
        random = Random(f"{seed} {self.name}")
        while self.same(value := self.draw(random), initial):
            pass
        return value

    def same(self, one: Any, other: Any) -> bool:
        return sorted(one or []) == sorted(other or []) if self.name == "multiselect" else one == other


def _day(random: Random) -> str:
    return (date(2029, 1, 1) + timedelta(days=random.randrange(4 * 365))).isoformat()


def _quarter_hour(random: Random) -> str:
    """Streamlit's times go in steps of 15 minutes."""
    return f"{random.randrange(24):02}:{random.randrange(0, 60, 15):02}"


def _file(random: Random) -> dict[str, str]:
    return {"name": f"note-{random.randrange(10**6)}.txt", "content": f"Ring bell {random.randrange(10**6)}."}


def _fill(label: str, value: Any, _: Path) -> Step:
    return fill(label, ", ".join(map(str, value)) if isinstance(value, list) else str(value))


def _select(label: str, value: str | list[str], _: Path) -> Step:
    return select(label, *value) if isinstance(value, list) else select(label, value)


def _toggle(label: str, value: bool, _: Path) -> Step:
    return check(label) if value else uncheck(label)


def _upload(label: str, value: dict[str, str], folder: Path) -> Step:
    path = folder / value["name"]
    path.write_text(value["content"], encoding="utf-8")
    return upload(label, str(path))


CELLS = (
    Cell("text", "Name", lambda random: random.choice(NAMES), _fill),
    Cell("number", "Quantity", lambda random: random.randrange(2, 2000), _fill),
    Cell("select", "Country", lambda random: random.choice(COUNTRIES), _select),
    Cell("multiselect", "Toppings", lambda random: random.sample(TOPPINGS, random.randint(2, 3)), _select),
    Cell("slider", "Spiciness", lambda random: random.randint(0, 100), _fill),
    Cell("range", "Price range", lambda random: sorted(random.sample(range(101), 2)), _fill),
    Cell("date", "Delivery date", _day, _fill),
    Cell("time", "Delivery time", _quarter_hour, _fill),
    Cell("toggle", "Gift wrap", lambda random: random.choice([True, False]), _toggle),
    Cell("radio", "Size", lambda random: random.choice(SIZES), _select),
    Cell("upload", "Attachment", _file, _upload),
)
