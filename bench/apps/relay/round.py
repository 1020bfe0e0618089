"""A round: one product, one browser session, fresh copies of the applications, and a list of errands."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from bench.apps import catalogue, files
from bench.apps.deployment import Deployment
from bench.apps.places import cache, plain_name, scratch


@dataclass(frozen=True)
class Round:
    name: str
    product: str
    options: list[str]
    """For the product's server."""
    browser: str
    errands: list[str]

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

    def deployment(self, errand: str) -> Deployment:
        return Deployment(catalogue.find(errand)[0], f"round-{self.name}")

    def deployments(self) -> list[Deployment]:
        return list({each.application.name: each for each in map(self.deployment, self.errands)}.values())


def folder_of(name: str) -> Path:
    return cache() / "rounds" / plain_name(name, longest=24)
