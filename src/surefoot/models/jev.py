"""TypeSafe's Jev, and whatever else serves its `/v1/systemone` API.

The API is one POST, so it needs no extra. pydantic-ai's client for it drops a gateway's cost, and reads a refusal as a
broken reply.
"""

import json
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Annotated, Any, Literal

import httpx2
from pydantic import BaseModel, Field, ValidationError

from surefoot.models.decision import Choice, Chosen, Decision, Question, State
from surefoot.models.errors import code_for_status, describe_response, fault
from surefoot.models.providers import Route
from surefoot.models.usage import Usage

_ROUNDING = 0.005
"""How far each probability may be off, as they come to two places. Over many options, that adds up."""

Probability = Annotated[float, Field(ge=0, le=1)]


class _Answer(BaseModel):
    type: Literal["choice", "noul", "refusal"]
    choice: str | None = None
    confidence: Probability | None = None
    probabilities: dict[str, Probability] = {}
    noul: Probability | None = None


class _TokenCounts(BaseModel):
    input_tokens: int = Field(0, ge=0)
    output_tokens: int = Field(0, ge=0)
    cost: float | None = Field(None, ge=0)


class _Body(BaseModel):
    answers: dict[str, _Answer]
    usage: _TokenCounts | None = None


class Jev:
    """Makes one attempt for each call. Retries belong to the caller."""

    def __init__(self, route: Route, http: httpx2.AsyncClient) -> None:
        self.name = route.name
        self._route = route
        self._http = http

    async def decide(self, state: State, questions: Mapping[str, Question]) -> Decision:
        asked = {name: _wire(question) for name, question in questions.items()}
        body = await self._post({"model": self._route.model, "state": state, "questions": asked})
        usage = self._usage(body.usage or _TokenCounts.model_construct())

        choices, yes = {}, {}
        for name, question in questions.items():
            answer = body.answers.get(name)
            if answer and answer.type == "refusal":
                raise fault("model_refused", self.name, usage=usage)
            if answer and isinstance(question, Choice) and (chosen := _chosen(answer, question)):
                choices[name] = chosen
            elif answer and not isinstance(question, Choice) and answer.noul is not None:
                yes[name] = answer.noul
            else:
                raise fault("model_bad_output", self.name, f"no valid answer to {name!r}", usage=usage)
        return Decision(choices, yes, usage, self.name)

    async def _post(self, request: dict[str, Any]) -> _Body:
        key = self._route.key
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key}"} if key else {})
        # A page can hand us half a surrogate pair, which UTF-8 cannot hold.
        content = json.dumps(request, ensure_ascii=False).encode(errors="replace")
        try:
            response = await self._http.post(f"{self._route.url}/v1/systemone", content=content, headers=headers)
        except httpx2.RequestError as error:
            raise fault("model_unavailable", self.name, str(error) or type(error).__name__, key=key) from error
        if not response.is_success:
            status = response.status_code
            detail = describe_response(status, _json_or_text(response))
            wait = _retry_after(response.headers)
            raise fault(code_for_status(status), self.name, detail, key=key, status=status, retry_after=wait)
        try:
            return _Body.model_validate_json(response.content)
        except ValidationError as error:
            detail = "its reply is not in the API's format"
            raise fault("model_bad_output", self.name, detail, usage=Usage.of_call()) from error

    def _usage(self, counted: _TokenCounts) -> Usage:
        cost = counted.cost
        if cost is None and counted.input_tokens and self._route.provider != "system-one":
            cost = _list_price(self._route.model.rpartition("/")[2], counted)
        return Usage.of_call(counted.input_tokens, counted.output_tokens, cost=cost)


def _wire(question: Question) -> dict[str, Any]:
    if isinstance(question, Choice):
        return {"type": "choice", "instructions": question.instructions, "criteria": dict(question.options)}
    return {"type": "noul", "instructions": question.instructions}


def _chosen(answer: _Answer, question: Choice) -> Chosen | None:
    """Accept only a pick among the options that were offered, with probabilities over exactly those."""
    if answer.choice is None or answer.choice not in question.options or answer.confidence is None:
        return None
    if answer.probabilities.keys() != set(question.options):
        return None
    if round(abs(sum(answer.probabilities.values()) - 1), 6) > max(0.02, _ROUNDING * len(question.options)):
        return None
    return Chosen(answer.choice, answer.confidence, answer.probabilities)


def _list_price(model: str, counted: _TokenCounts) -> float | None:
    """The price table comes with the `models` extra. Without it, or for a model that it lacks, the cost is unknown."""
    if not find_spec("genai_prices"):
        return None
    import genai_prices

    usage = genai_prices.Usage(input_tokens=counted.input_tokens, output_tokens=counted.output_tokens)
    try:
        return float(genai_prices.calc_price(usage, model, provider_id="typesafe").total_price)
    except LookupError:
        return None


def _json_or_text(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return response.text


def _retry_after(headers: httpx2.Headers) -> float | None:
    """The wait that the server asks for, in seconds. A date in its place leaves the wait to our own backoff."""
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        if (value := headers.get(name, "")).replace(".", "", 1).isdecimal():
            return float(value) / per_second
    return None
