"""When two names are the same. The page and exported tests have the same rule in `folding.js`."""

import re
import unicodedata

_UNSEEN = re.compile("[\u200b\u00ad\ufeff\ue000-\uf8ff\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def fold(name: str) -> str:
    """Without case, spacing, the curl of quotes, and a label's colon or star. Weiß is not Weiss, so ß stays."""
    words = _UNSEEN.sub("", unicodedata.normalize("NFKC", name)).translate(_STRAIGHT).lower().split()
    return " ".join(words).removeprefix("*").rstrip(" :*").lstrip()


def plain(name: str) -> str:
    """Without ornaments and asides too, as in "Next »", "Inbox (3)" and "Email (required)"."""
    words = re.sub(r"\((\d+|required|optional)\)", "", fold(name)).split()
    return re.sub(r"^(?:[^\w+$#-]|_)+|(?:[^\w+#%)]|_)+$", "", " ".join(words)) or fold(name)


def key(name: str) -> str:
    """Only the letters and digits, by which `unit_price` is "Unit price:" and `strasse` is "Straße"."""
    return re.sub(r"[\W_]+", "", fold(name)).upper() or name.strip()
