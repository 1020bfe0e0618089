"""What the property tests share: the same examples on every run, and any JSON."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st


def seeded(examples):
    """For a deeper search, set PROPERTY_EFFORT to a multiple such as 50."""
    effort = int(os.environ.get("PROPERTY_EFFORT", "1"))
    return settings(
        max_examples=examples * effort,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def is_short(message):
    """An error goes into a model's context, so it never echoes all that it was given."""
    return 0 < len(message.encode()) < 700


any_text = st.text(st.characters() | st.sampled_from('\ud800\udfff\0\n"\\{}[] '), max_size=12)
"""Half surrogate pairs included: both JSON and JavaScript can carry them."""

EXTREMES = ("", "[" * 5000, '{"a":' * 5000, "9" * 5000, "x" * 200_000, 10**400, -1, 2**63, 1e308)
scalars = st.none() | st.booleans() | st.integers() | st.floats() | any_text | st.sampled_from(EXTREMES)


def json_values(leaves=scalars, keys=any_text):
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4), max_leaves=6
    )
