"""Tokens and cost. What a provider did not report is unknown, never zero."""

from dataclasses import astuple, dataclass, field
from typing import Self


@dataclass(frozen=True)
class Usage:
    """What one call, or a sum of calls, used.

    The fields add up what is known, so they are lower bounds, which is what a limit needs. `tokens` and `cost` are
    the exact totals, and are None as soon as one call left them unknown.
    """

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    """The part of `input_tokens` that was read from the provider's cache."""
    known_cost: float = 0.0
    """In US dollars."""
    unmeasured_calls: int = 0
    unpriced_calls: int = 0

    @classmethod
    def of_call(
        cls, input_tokens: int = 0, output_tokens: int = 0, *, cached_tokens: int = 0, cost: float | None = None
    ) -> Self:
        """One call. Every prompt has tokens, so a count of zero means that the provider did not say."""
        return cls(
            calls=1,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cached_tokens=cached_tokens,
            known_cost=cost or 0.0,
            unmeasured_calls=int(not input_tokens),
            unpriced_calls=int(cost is None),
        )

    @property
    def tokens(self) -> int | None:
        return None if self.unmeasured_calls else self.input_tokens + self.output_tokens

    @property
    def cost(self) -> float | None:
        return None if self.unpriced_calls else self.known_cost

    def as_json(self) -> dict[str, float | None]:
        """`tokens` and `cost` are null when unknown. The others are then lower bounds."""
        names = ("calls", "tokens", "cost", "input_tokens", "output_tokens", "cached_tokens", "known_cost")
        return {name: getattr(self, name) for name in names}

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        counted = self.input_tokens + self.output_tokens
        tokens, cost = f"{counted:,} tokens", f"${self.known_cost:.4f}"
        if self.tokens is None:
            tokens = f"at least {tokens}" if counted else "tokens unknown"
        if self.cost is None:
            cost = f"at least {cost}" if self.known_cost else "cost unknown"
        return f"{self.calls} model call{'' if self.calls == 1 else 's'}, {tokens}, {cost}"


@dataclass
class Meter:
    """Everything that a set of models has used, including calls that were paid for and gave nothing usable."""

    by_model: dict[str, Usage] = field(default_factory=dict)

    def add(self, model: str, usage: Usage) -> None:
        self.by_model[model] = self.by_model.get(model, Usage()) + usage

    @property
    def total(self) -> Usage:
        return sum(self.by_model.values(), Usage())
