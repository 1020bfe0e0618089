"""A round: one product, one browser session, fresh copies of the applications, and a list of errands."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from bench.apps import files
from bench.apps.places import cache, plain_name, scratch
from bench.apps.relay.grounds import Ground, RealApplications, WebArena
from bench.apps.webarena.tasks import numbered_set


@dataclass(frozen=True)
class Round:
    name: str
    product: str
    options: list[str]
    """For the product's server."""
    browser: str
    errands: list[str]
    checkout: str | None = None
    """Of WebArena-Infinity, if the errands are its tasks."""
    set_number: int = 1

    @classmethod
    def load(cls, name: str) -> Self:
        plan = folder_of(name) / "round.json"
        if not plan.exists():
            raise SystemExit(f"There is no round {name}. `python -m bench relay open` makes one.")
        return cls(**files.load(plan))

    def save(self) -> None:
        self.folder.mkdir(parents=True)
        files.save(self.folder / "round.json", asdict(self))

    @property
    def folder(self) -> Path:
        """Its record, which outlasts it."""
        return folder_of(self.name)

    @property
    def workplace(self) -> Path:
        """Where the product runs while the round is open."""
        return scratch("relay") / self.name

    @property
    def socket(self) -> Path:
        return self.workplace / "relay.sock"

    @property
    def guide(self) -> Path:
        """The product's instructions and tool list."""
        return self.folder / "guide.txt"

    @property
    def launcher(self) -> Path:
        """The script that a model calls."""
        return self.folder / "relay"

    @property
    def source(self) -> Path:
        """Holds a copy of the `surefoot` package as it was when the round was opened."""
        return self.folder / "source"

    @property
    def ground(self) -> Ground:
        copy = f"round-{self.name}"
        if self.checkout is None:
            return RealApplications(copy, self.errands)
        return WebArena(copy, numbered_set(Path(self.checkout), self.set_number))


def folder_of(name: str) -> Path:
    return cache() / "rounds" / plain_name(name, longest=24)
