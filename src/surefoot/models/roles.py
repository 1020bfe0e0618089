"""The planner, the reader and the decider, as the settings name them."""

from functools import cached_property
from typing import TYPE_CHECKING, Literal, Self

from surefoot.errors import InputError
from surefoot.models.codex import Codex
from surefoot.models.decision import DecisionModel, TextDecider
from surefoot.models.failover import FailoverDecider, FailoverState, FailoverText, RetryPolicy
from surefoot.models.lazy import LazyHosted
from surefoot.models.providers import find_route, only_decides
from surefoot.models.text import TextModel, Thinking
from surefoot.models.usage import Meter
from surefoot.settings import Settings

if TYPE_CHECKING:
    import httpx2

Role = Literal["planner", "reader", "decider"]

_OPTIONS = {"planner": "--model", "reader": "--reader-model", "decider": "--decider-model"}
# Most providers take a level of effort and no number. These are about the tokens that each level allows.
_THINKING_LEVELS: dict[int, Thinking] = {1024: "minimal", 2048: "low", 10_000: "medium", 16_384: "high"}


def configured(settings: Settings, role: Role | None = None) -> bool:
    """Whether a model is named for this role, or for any role. It reads no key and imports no client."""
    roles: list[Role] = [role] if role else ["planner", "reader", "decider"]
    return any(_name(settings, each) for each in roles)


class Models:
    """The models of one server or one run. Each is built when first used, and raises InputError if it cannot be.

    They retry, wait out rate limits and fall back by themselves, and `meter` counts what they all use.

        async with Models.from_settings(settings) as models:
            reply = await models.planner.reply("Be brief.", [User("Hello")])
    """

    def __init__(self, settings: Settings, retry: RetryPolicy) -> None:
        self.meter = Meter()
        self._settings = settings
        self._shared = FailoverState(retry, self.meter, abandoned=set())
        self._http: httpx2.AsyncClient | None = None

    @classmethod
    def from_settings(cls, settings: Settings, *, retry: RetryPolicy | None = None) -> Self:
        return cls(settings, retry or RetryPolicy())

    @cached_property
    def planner(self) -> TextModel:
        return self._text_role("planner", "default")

    @cached_property
    def reader(self) -> TextModel:
        return self._text_role("reader", _thinking(self._settings.reader_thinking))

    @cached_property
    def decider(self) -> DecisionModel:
        name, fallback = self._require("decider"), self._settings.fallback_model
        backup = self._decision_model(fallback) if fallback else None
        return FailoverDecider(self._decision_model(name), backup, self._shared)

    async def aclose(self) -> None:
        if self._http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _require(self, role: Role) -> str:
        if name := _name(self._settings, role):
            return name
        raise InputError("no_model", f"No {role} model is set. Set {_OPTIONS[role]} to provider:model.", role=role)

    def _text_role(self, role: Role, thinking: Thinking) -> TextModel:
        name, fallback = self._require(role), self._settings.fallback_model
        if only_decides(name):
            message = f"{name} only makes decisions, so it cannot be the {role}. Set {_OPTIONS[role]} to a text model."
            raise InputError("bad_model", message, model=name)
        backup = self._text_model(fallback, thinking) if fallback and not only_decides(fallback) else None
        return FailoverText(self._text_model(name, thinking), backup, self._shared)

    def _text_model(self, name: str, thinking: Thinking) -> TextModel:
        route = find_route(name, self._settings)
        return Codex(route, thinking) if route.api == "codex" else LazyHosted(route, thinking, self._connections())

    def _decision_model(self, name: str) -> DecisionModel:
        if not only_decides(name):
            return TextDecider(self._text_model(name, "off"))
        from surefoot.models.jev import Jev

        return Jev(find_route(name, self._settings), self._connections())

    def _connections(self) -> "httpx2.AsyncClient":
        """One pool for every model: a new TLS handshake would take as long as a decision does."""
        import httpx2

        from surefoot.models.httpx2_quirks import shared_ssl_context

        if self._http is None:
            # Only connecting is limited here. The time-out of a whole attempt belongs to RetryPolicy.
            timeout = httpx2.Timeout(None, connect=10)
            self._http = httpx2.AsyncClient(timeout=timeout, follow_redirects=False, verify=shared_ssl_context())
        return self._http


def _name(settings: Settings, role: Role) -> str | None:
    own = {"planner": None, "reader": settings.reader_model, "decider": settings.decider_model}
    return own[role] or settings.model


def _thinking(tokens: int) -> Thinking:
    if not tokens:
        return "off"
    return _THINKING_LEVELS[max((budget for budget in _THINKING_LEVELS if budget <= tokens), default=1024)]
