"""Looking for a short code in text that also has ports, timings and refs, whose digits may spell it by chance."""

import re


def numbers_in(text):
    """Each whole run of digits. A ref keeps its letter."""
    return set(re.findall(r"\be\d+|\d+", text))
