"""How much a run may use."""

from dataclasses import asdict, dataclass

from surefoot.agent.results import Ending, Stop
from surefoot.errors import InputError
from surefoot.models import Usage


@dataclass(frozen=True)
class Limits:
    """Totals, which count on across a resume. They are checked before each request to the planner."""

    steps: int = 40
    seconds: float = 600
    """Time spent paused does not count."""
    tokens: int | None = None
    cost: float | None = None
    """In US dollars."""

    def __post_init__(self) -> None:
        for name, limit in asdict(self).items():
            if limit is not None and not limit > 0:
                raise InputError("bad_argument", f"The limit on {name} must be above 0, not {limit}.")

    def check(self, steps: int, seconds: float, usage: Usage) -> None:
        tokens = usage.input_tokens + usage.output_tokens
        for name, used in (("steps", steps), ("seconds", seconds), ("tokens", tokens), ("cost", usage.known_cost)):
            if (limit := getattr(self, name)) is not None and used >= limit:
                raise Stop(Ending("limit_reached", f"max_{name}", f"It reached --max-{name} {limit:g}."))

    def check_measurable(self, model: str, reply: Usage) -> None:
        """A limit that cannot be measured would let the run spend without end."""
        for name in ("tokens", "cost"):
            if getattr(self, name) is not None and getattr(reply, name) is None:
                message = (
                    f"Nothing is known of the {name} of {model}, so --max-{name} cannot be held. Use another limit."
                )
                raise Stop(Ending("limit_reached", f"unknown_{name}", message))
