"""Workarounds for cyclopts."""

from cyclopts import Parameter

PLAIN_LIST = Parameter(negative="", json_list=False)
"""Otherwise a value that starts with a bracket is read as JSON, and the flag gets an --empty- twin."""


def flattened(made: type) -> type:
    """Turn each field of a class from `make_dataclass` into a flag."""
    made.__module__ = __name__  # Cyclopts does not look inside a class that seems to be Python's own.
    made.__doc__ = ""  # The generated one is a signature, which it would read as help.
    return Parameter(name="*")(made)
