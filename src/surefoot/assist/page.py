"""A tab as a model is shown it."""

import re

_REF = re.compile(r"\be\d+ ")


def without_refs(text: str) -> str:
    """A page that is loaded again has new refs, and is the same page."""
    return _REF.sub("", text)
