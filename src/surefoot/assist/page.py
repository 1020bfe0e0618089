"""Comparing what a model was shown of a page at two times."""

import re

_REF = re.compile(r"\be\d+ ")


def without_refs(text: str) -> str:
    """A page that is loaded again has new refs, and is the same page."""
    return _REF.sub("", text)
