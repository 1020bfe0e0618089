"""Workarounds for pydantic."""


def own_words(message: str) -> str:
    """What a validator raised, without the words that pydantic puts before it."""
    return message.removeprefix("Value error, ")
