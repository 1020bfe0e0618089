"""One vocabulary for what can go wrong with a model, whoever serves it."""

from typing import Any

from surefoot.errors import ModelError

_MESSAGES = {
    "model_rate_limited": ("is rate limited", "Try again later, or set --fallback-model."),
    "model_unavailable": ("is unavailable", "Try again later, or set --fallback-model."),
    "model_timeout": ("did not answer in time", "Try again later, or set --fallback-model."),
    "model_empty": ("gave an empty reply", "Try again, or use another model."),
    "model_quota": ("is out of credit", "Check the account, or set --fallback-model."),
    "model_auth": ("did not accept the key or login", "Check it, and that it may use this model."),
    "model_not_found": ("was not found", "Check the model's name, and --endpoint if it is set."),
    "model_rejected": ("rejected the request", "Change the request, or use another model."),
    "model_overflow": ("cannot hold so long a prompt", "Give it a larger context, or use another model."),
    "model_refused": ("refused to answer", "Reword the request, or use another model."),
    "model_truncated": ("ran out of output tokens", "Ask for less at a time."),
    "model_bad_output": ("gave an unusable answer", "Ask more narrowly, or use a stronger model."),
}

_STATUSES = {
    401: "model_auth",
    402: "model_quota",
    403: "model_auth",
    404: "model_not_found",
    408: "model_timeout",
    429: "model_rate_limited",
    499: "model_unavailable",  # Google's CANCELLED. We were still waiting, so it was cancelled on their side.
}

_MAX_DETAIL = 240


def fault(
    code: str, model: str, detail: str = "", *, key: str | None = None, advice: str = "", **data: Any
) -> ModelError:
    """Build the error. A provider's own words are cut to one short line, and lose the key that some of them echo.

    Pass `usage` when the failed call was billed, and `retry_after` when the provider named a wait in seconds.
    """
    what, next_step = _MESSAGES[code]
    detail = " ".join((detail.replace(key, "[key]") if key else detail).split())
    if len(detail) > _MAX_DETAIL:
        detail = detail[:_MAX_DETAIL] + "…"
    cause = f" ({detail})" if detail else ""
    return ModelError(code, f"{model} {what}{cause}. {advice or next_step}", model=model, **data)


def code_for_status(status: int) -> str:
    return _STATUSES.get(status, "model_unavailable" if status >= 500 else "model_rejected")


def describe_response(status: int, body: object) -> str:
    """Find the sentence in an error's body. Providers nest it under different names."""
    while isinstance(body, dict) and (name := next((n for n in ("error", "detail", "message") if body.get(n)), None)):
        body = body[name]
    return f"HTTP {status}: {body}" if body else f"HTTP {status}"
