"""Extraction from supplied text, for programs."""

from pathlib import Path
from typing import Any

from surefoot.assist import extract as extraction
from surefoot.models import Models
from surefoot.models.outcomes import Extraction
from surefoot.settings import load_settings


async def extract(
    text: str, question: str, schema: dict[str, Any] | None = None, *, config: str | Path | None = None, **settings: Any
) -> Extraction:
    """Have the reader model answer from `text`, with a checked quote for every value. No browser is started.

    Keywords are settings, such as `model="openai:gpt-6.1-sol"`.
    """
    async with Models.from_settings(load_settings(None if config is None else Path(config), **settings)) as models:
        return await extraction.extract(models.reader, text, question, schema)
