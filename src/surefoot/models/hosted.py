"""Text models behind an HTTP API, through pydantic-ai's clients. Only this module imports that extra."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import httpx2
from pydantic import TypeAdapter
from pydantic_ai import exceptions as errors
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from surefoot.errors import ModelError
from surefoot.models import ollama_quirks
from surefoot.models.errors import code_for_status, describe_response, fault
from surefoot.models.providers import Route
from surefoot.models.pydantic_ai_quirks import MALFORMED_REPLY_ERRORS, NO_KEY
from surefoot.models.text import Image, Message, Reply, Thinking, Tool, ToolCall, ToolResult, User
from surefoot.models.usage import Usage

_RESPONSE = TypeAdapter(ai.ModelResponse)
_ANSWER_TOOL = "answer"
_UNFINISHED = {"content_filter": "model_refused", "length": "model_truncated", "error": "model_empty"}
# A status alone can mislead: no credit comes as a 429 from OpenAI and Google, and a wrong key as a 400 from Google.
_CATEGORIES = {
    errors.ModelQuotaExceededError: "model_quota",
    errors.ModelAuthenticationError: "model_auth",
    errors.ModelContextWindowExceededError: "model_overflow",
}


class Hosted:
    """Makes one attempt for each call. Retries belong to the caller."""

    def __init__(self, route: Route, thinking: Thinking, http: httpx2.AsyncClient) -> None:
        self.name = route.name
        self._route = route
        self._http = http
        self._model = _connect(route, http)
        self._settings = ModelSettings(max_retries=0)
        if thinking != "default":
            self._settings["thinking"] = False if thinking == "off" else thinking

    async def reply(
        self,
        system: str,
        messages: Sequence[Message],
        *,
        tools: Sequence[Tool] = (),
        schema: dict[str, Any] | None = None,
    ) -> Reply:
        parameters = _for_tools(tools) if schema is None else self._for_schema(schema)
        parameters.instruction_parts = [ai.InstructionPart(content=system)] if system else []
        # Writing to a cache costs extra. A conversation reads it back at its next step; a one-off question never does.
        settings = self._settings | ModelSettings(cache=schema is None)
        if schema is None and self._route.provider == "vercel":
            settings["extra_body"] = {"providerOptions": {"gateway": {"caching": "auto"}}}
        history = list(self._history(messages))
        try:
            response = await model_request(
                self._model, history, model_settings=settings, model_request_parameters=parameters
            )
        except (errors.AgentRunError, errors.UserError) as error:
            raise self._translate(error) from error
        except MALFORMED_REPLY_ERRORS as error:
            raise fault("model_unavailable", self.name, f"its client failed: {error!r}", key=self._route.key) from error
        if self._route.provider == "ollama":
            estimate = ollama_quirks.estimate_tokens(system, messages, tools, schema)
            await ollama_quirks.require_room(self._route, self._http, estimate, _usage(response))
        return self._read(response, structured=schema is not None)

    def _for_schema(self, schema: dict[str, Any]) -> ModelRequestParameters:
        shape = OutputObjectDefinition(schema, name=_ANSWER_TOOL)
        if self._route.provider in ("ollama", "compatible") and self._model.profile.get("supports_json_schema_output"):
            # Small local models call tools badly, but their servers can hold the output to a schema. Such a server
            # does not show the schema to the model, and may ignore it, so it goes into the prompt too.
            template = "Reply with one JSON object that is valid against this schema:\n{schema}"
            return ModelRequestParameters(output_mode="native", output_object=shape, prompted_output_template=template)
        tool = ToolDefinition(
            name=_ANSWER_TOOL, description="Give the answer.", parameters_json_schema=schema, kind="output"
        )
        return ModelRequestParameters(output_mode="auto", output_object=shape, output_tools=[tool])

    def _history(self, messages: Sequence[Message]) -> Iterator[ai.ModelMessage]:
        for _, run in groupby(messages, key=lambda message: isinstance(message, Reply)):
            parts = []
            for message in run:
                if isinstance(message, Reply):
                    yield self._response(message)
                else:
                    parts.append(self._part(message))
            if parts:
                yield ai.ModelRequest(parts)

    def _response(self, reply: Reply) -> ai.ModelResponse:
        if reply.native and reply.model == self.name:
            return _RESPONSE.validate_python(reply.native)
        calls = [ai.ToolCallPart(call.name, call.arguments, call.id) for call in reply.calls]
        return ai.ModelResponse([ai.TextPart(reply.text), *calls] if reply.text else calls)

    def _part(self, message: User | ToolResult) -> ai.UserPromptPart | ai.ToolReturnPart:
        text = _encodable(message.text)
        content = [text, *map(self._image, message.images)] if message.images else text
        if isinstance(message, User):
            return ai.UserPromptPart(content)
        return ai.ToolReturnPart(
            message.name, content, message.call_id, outcome="failed" if message.is_error else "success"
        )

    def _image(self, image: Image) -> ai.BinaryContent | str:
        if not self._model.profile.get("supports_image_input", True):
            return "(An image was left out: you cannot see images.)"
        return ai.BinaryContent(image.to_bytes(), media_type=image.media_type)

    def _read(self, response: ai.ModelResponse, *, structured: bool) -> Reply:
        usage = _usage(response)
        if code := _UNFINISHED.get(response.finish_reason or ""):
            raise fault(code, self.name, usage=usage)
        text = response.text or ""
        if not text.strip() and not response.tool_calls:
            raise fault("model_empty", self.name, usage=usage)
        if structured:
            if response.tool_calls:
                text = response.tool_calls[0].args_as_json_str()
            return Reply(text, usage=usage, model=self.name)
        calls = tuple(ToolCall.parse(call.tool_call_id, call.tool_name, call.args) for call in response.tool_calls)
        # The endpoint's URL may hold a token, and this is what checkpoints store.
        native = _RESPONSE.dump_python(dataclasses.replace(response, provider_url=None), mode="json", exclude_none=True)
        return Reply(text, calls, usage, self.name, native)

    def _translate(self, error: Exception) -> ModelError:
        detail = str(error)
        data: dict[str, Any] = {}
        if isinstance(error, errors.ModelHTTPError):
            named = (code for kind, code in _CATEGORIES.items() if isinstance(error, kind))
            code = next(named, code_for_status(error.status_code))
            detail = describe_response(error.status_code, error.body)
            data = {"status": error.status_code, "retry_after": error.retry_after}
        elif isinstance(error, errors.ContentFilterError):
            code, detail = "model_refused", ""
        elif isinstance(error, errors.ModelEmptyResponseError):
            code, detail = "model_empty", ""
        elif isinstance(error, errors.UnexpectedModelBehavior):
            code, detail = "model_unavailable", "its reply is not in the API's format"
        elif isinstance(error, errors.UserError | errors.ModelRequestRejectedError):
            code = "model_rejected"
        else:
            code = "model_unavailable"
        return fault(code, self.name, detail, key=self._route.key, **data)


def _for_tools(tools: Sequence[Tool]) -> ModelRequestParameters:
    return ModelRequestParameters(
        function_tools=[
            ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=tool.parameters)
            for tool in tools
        ]
    )


def _encodable(text: str) -> str:
    """A page can hand us half a surrogate pair, which UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def _usage(response: ai.ModelResponse) -> Usage:
    counted = response.usage
    cost = counted.cost
    if cost is None and counted.input_tokens:
        try:
            cost = response.cost().total_price
        except (LookupError, ValueError):
            cost = None  # The model has no list price.
    return Usage.of_call(
        counted.input_tokens,
        counted.output_tokens,
        cached_tokens=counted.cache_read_tokens,
        cost=None if cost is None else float(cost),
    )


def _connect(route: Route, http: httpx2.AsyncClient) -> Model:
    """Build the provider's client. Each takes a second or more to import, so only the one in use is."""
    where: dict[str, Any] = {"base_url": route.url, "api_key": route.key or NO_KEY, "http_client": http}
    match route.api:
        case "anthropic":
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            return AnthropicModel(route.model, provider=AnthropicProvider(**where))
        case "google":
            from pydantic_ai.models.google import GoogleModel
            from pydantic_ai.providers.google import GoogleProvider

            return GoogleModel(route.model, provider=GoogleProvider(**where))
        case _:
            return _connect_openai(route, where)


def _connect_openai(route: Route, where: dict[str, Any]) -> Model:
    from pydantic_ai.models.ollama import OllamaModel
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.models.openrouter import OpenRouterModel
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
    from pydantic_ai.providers.openrouter import OpenRouterProvider
    from pydantic_ai.providers.vercel import VercelProvider

    match route.provider:
        case "openai":
            return OpenAIResponsesModel(route.model, provider=OpenAIProvider(**where))
        case "openai-chat":
            return OpenAIChatModel(route.model, provider=OpenAIProvider(**where))
        case "ollama":
            return OllamaModel(route.model, provider=OllamaProvider(**where))
        case "openrouter":
            return OpenRouterModel(route.model, provider=OpenRouterProvider(**where))
        case "vercel":
            return OpenAIChatModel(route.model, provider=VercelProvider(**where))
        case _:
            return OpenAIChatModel(route.model, provider=OpenAICompatibleProvider("compatible", **where))
