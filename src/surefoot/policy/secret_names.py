"""The one rule for names: which fields, labels and headers say that their value is a secret.

A name is judged by its last noun. So `user[password_confirmation]` is one, and `token_amount` is not.
"""

import re
from functools import lru_cache

_QUALIFIERS = (
    "(?: (?:confirm|confirmation|confirmed|again|repeat|retype|verify|new|old|current|first|second|attempt|value|input"
    "|field|text|plain|hash|required|optional))*$"
)
_PASSWORDS = (
    "pass ?(?:words?|wd|wort|phrase|code)|pwd|kennwort|wachtwoord|mot ?de ?passe|contrase[nñ]a"
    "|пароль|パスワード|密码|密碼|(?:^|(?:user|admin|login|new|old|db) ?)pass|(?:^| )(?:pw|psw|senha)"
)
_CODES = (
    "(?:^| )(?:pin|t?otp|cv[vc]|csc)(?: ?code| number)?"
    "|(?:security|verification|one ?time|sms|m?fa|factor|auth|authentication|authenticator|backup|recovery) ?code"
)
TYPED = f"(?:{_PASSWORDS}|{_CODES}){_QUALIFIERS}"
CARD = f"(?:(?:card|(?:^| )cc) ?(?:number|num|no)?|kartennummer|(?:^| )pan){_QUALIFIERS}"
"""These two are matched against a name's words. The page script is given them too."""

_ISSUED = re.compile(
    "(?:token|sectok|secret|[cx]srf|jwt|assertion|session ?id|(?:api|access|secret|private) ?key)" + _QUALIFIERS
)
_IN_ADDRESSES = ("code", "key", "sig")
_IN_HEADERS = re.compile(r"cookie|authorization|session|[cx]srf|\bauth\b| key\b|token|secret|signature")
_NO_VALUES = ("", "true", "false", "null")


@lru_cache(maxsize=4096)
def words_of(name: str) -> str:
    """In lower case, without numbers or what stands in round brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\([^()]*\)", " ", name[-200:]))
    return " ".join(re.findall(r"[^\W\d_]+", spaced.lower()))


@lru_cache(maxsize=4096)
def names_password(name: str) -> bool:
    """Or a code, such as a PIN."""
    return _says(TYPED, name)


def is_card(name: str, value: str) -> bool:
    """A payment card's number, which its length tells from a library card's."""
    return bool(re.fullmatch(r"(?:\d[ -]?){13,19}", value) and _says(CARD, name))


def _says(pattern: str, name: str) -> bool:
    """A target may give several names, as in `has=PIN|Code`."""
    return any(re.search(pattern, words_of(each)) for each in name.removeprefix("has=").split("|"))


def is_typed_secret(name: str, value: str) -> bool:
    return value not in _NO_VALUES and (names_password(name) or is_card(name, value))


def is_issued(name: str, value: str, *, in_address: bool = False) -> bool:
    """A token that a site hands out. An author's signature is not one."""
    words = words_of(name)
    if words.endswith("signature"):
        return re.fullmatch(r"[\w+/=.:-]{16,}", value) is not None
    return value not in _NO_VALUES and bool(_ISSUED.search(words) or (in_address and words in _IN_ADDRESSES))


def header_is_issued(name: str) -> bool:
    return bool(_IN_HEADERS.search(words_of(name)) or _ISSUED.search(words_of(name)))
