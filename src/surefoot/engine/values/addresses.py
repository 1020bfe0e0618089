"""What a request's address and body say of its purpose.

A token, a GraphQL query and an overriding method are declared, and can be relied on. A word is only a hint.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Literal
from urllib.parse import SplitResult, parse_qsl, unquote, unquote_plus, urlsplit

Hint = Literal["search", "check", "report", "refresh"]

_TOKEN = re.compile(
    r"csrf|xsrf|nonce|sesskey|^_?(authenticity_|form_|confirmation_|unsubscribe_)?token$", re.IGNORECASE
)
_SEARCH = re.compile(
    r"search|query|filter|keyword|^(q|s|k|term|text|find|sort|order|page|limit|where\b.*)$", re.IGNORECASE
)
_ACTION = re.compile(r"(^|_)(action|do|op|cmd|delete|remove|add|toggle)(_|$)", re.IGNORECASE)
_HINTS: dict[Hint, str] = {
    "search": r"/_?(m?search|search_read|query|filter|list|autocomplete|suggest(ions)?|typeahead|lookup)(\.\w+)?/?$",
    "check": r"/(preview|validate|check)(\.\w+)?/?$",
    "report": r"/(collect|analytics|telemetry|metrics|rum|beacon|track|log|envelope|poll)/?$"
    r"|/(heartbeat|keep-?alive|ping)\b",
    "refresh": r"^\D*(v\d\D*)?((token|auth|session|jwt)[-_/]?refresh|refresh[-_/]?(token|session)|/oauth2?/token)/?$",
}
_GRAPHQL_QUERY = re.compile(r'"query"\s*:\s*"(?:\s|\\[nt]|#[^\\]*)*(query\b|fragment\b|\{)')
_GRAPHQL_MUTATION = re.compile(r'(?:"|\}|\\n)\s*mutation\b[\w\s]*[({]')
_SEARCH_FIELD = re.compile(r'(?:^|[&"])(q|query|search|term|keywords?)(?:=|"\s*:)')
_PART_OF_A_LIST = re.compile(
    r'(^|[&"])(offset|cursor|skip|after|limit|pos|page_?size|per_?page)(=|"\s*:)', re.IGNORECASE
)
_OVERRIDE = re.compile(r'(?:^|[?&"])_method(?:=|"\s*:?\s*"?)(put|patch|delete|post)\b', re.IGNORECASE)
_SIGN_IN = re.compile(r"(?<![a-z])(log|sign)[-_ ]?[io]n(?![a-z])|\bsso\b|anmeld|connexion|ログイン", re.IGNORECASE)
_SIGN_IN_ADDRESS = re.compile(r"/(sessions?(/new)?|auth(enticate|orize)?|token)/?$", re.IGNORECASE)
_SIGN_OUT = re.compile(r"(log|sign)[-_ ]?(out|off)|abmeld|d[ée]connexion|ログアウト", re.IGNORECASE)
_DEEDS = (
    r"delete|destroy|remove|(un)?trash|toggle|(un)?approve|reject|(un)?publish|(de)?activate|enable|disable"
    r"|unsubscribe|take|claim|unassign|reopen|revoke"
)
_SHOWS = re.compile(r"edit|view|show|preview|print|details?|history|more|all|open|download|next|prev", re.IGNORECASE)
_DEED_IN_NAME = re.compile(rf"({_DEEDS})\b", re.IGNORECASE)
_DEED_IN_ADDRESS = re.compile(rf"(?<![a-z])({_DEEDS}|del|cancel|close|archive|mark)(?![a-z])", re.IGNORECASE)
_SELECTOR = re.compile(r"(?:^|[?&])((?:_?route|action|do|op|cmd|task|controller|r)=[^&#\s]{1,60})", re.IGNORECASE)
_SCRIPT = re.compile(r"(^/?|\.(php|aspx?|cgi|jsp|do|pl))$")
_SHORTEST_TOLD = 3
"""A shorter text turns up in a body by chance."""


def get_acts(url: str, *, form: bool = False) -> bool:
    """Whether going to this address plainly changes something: it carries a token, or is a form that is no search."""
    fields = _fields(url)
    if any(_TOKEN.search(name) and len(value) >= 6 for name, value in fields) or _OVERRIDE.search(url):
        return True
    return form and not _searches(url)


def looks_like_a_deed(url: str, typed: Collection[str], link: str = "") -> bool:
    """Whether a GET names a record and something to do to it. It may as well lead to a question about that."""
    asked = (f"{name} {value}" for name, value in _fields(url) if value not in typed)
    words = (each for each in (*urlsplit(url).path.split("/"), *asked) if len(each) < 30)
    flagged = urlsplit(url).query.casefold() == link.casefold() != "" and not _SHOWS.match(link)
    deed = flagged or any(map(_DEED_IN_ADDRESS.search, words)) or _DEED_IN_NAME.match(link)
    return bool(deed and values_in(url))


def selector_in(url: str, body: str = "") -> str:
    """Where one script serves a whole application, the field that says what it is to do, such as "action=edit"."""
    address = urlsplit(url)
    found = _SCRIPT.search(address.path) and (_SELECTOR.search(address.query) or _SELECTOR.search(body))
    return found[1] if found else ""


def _fields(url: str) -> list[tuple[str, str]]:
    return parse_qsl(urlsplit(url).query, keep_blank_values=True)


def _searches(url: str) -> bool:
    last = urlsplit(url).path.rstrip("/").rpartition("/")[2]
    return any(_SEARCH.search(name) for name in (*dict(_fields(url)), last))


def redirects_back(asked: str, answer: str, page: str) -> bool:
    """Whether a link led somewhere only to return to its page or its record, as one that deletes or toggles does."""
    link, end, start = map(urlsplit, (asked, answer, page))
    if _drops_a_verb(link, end):
        return True
    if (end.netloc, end.path) != (start.netloc, start.path) or says_sign_in(page):
        return False
    if link.path.rstrip("/") != start.path.rstrip("/"):
        return link.path != "/"
    return any(_ACTION.search(name) for name in dict(parse_qsl(link.query)).keys() - dict(parse_qsl(end.query)).keys())


def _drops_a_verb(link: SplitResult, end: SplitResult) -> bool:
    """Such as /tickets/4/hold or /tickets/4?take, which end at /tickets/4."""
    record = end.path.rstrip("/")
    if link.netloc != end.netloc or end.query or not re.search(r"/\d+$", record) or not link.path.startswith(record):
        return False
    verb = re.fullmatch(r"/?\??([a-z_-]+)/?\??", f"{link.path.removeprefix(record)}?{link.query}")
    return verb is not None and not _SHOWS.match(verb[1])


def overriding_method(url: str, body: str, headers: Mapping[str, str]) -> str | None:
    """The method that a request stands for, where it says so, as the forms of Rails and Laravel do."""
    named = (value for name, value in headers.items() if name.lower() == "x-http-method-override")
    found = _OVERRIDE.search(url) or _OVERRIDE.search(body)
    return next(named, found[1] if found else "").upper() or None


def is_graphql_query(body: str) -> bool:
    return bool(_GRAPHQL_QUERY.search(body)) and not _GRAPHQL_MUTATION.search(body)


def hint_in(url: str) -> Hint | None:
    path = urlsplit(url).path
    return next((hint for hint, words in _HINTS.items() if re.search(words, path, re.IGNORECASE)), None)


def has_search_field(body: str) -> bool:
    return bool(_SEARCH_FIELD.search(body))


def asks_for_a_part(body: str) -> bool:
    return bool(_PART_OF_A_LIST.search(body))


def carries(sent: str, texts: Iterable[str]) -> bool:
    """Whether an address or a body has one of the texts in it."""
    plain = f"{sent} {unquote_plus(sent)}"
    return any(text in plain or json.dumps(text)[1:-1] in sent for text in texts if len(text) >= _SHORTEST_TOLD)


def get_sends(url: str, texts: Iterable[str]) -> bool:
    """Whether a GET has one of the texts as a value, and not as what to search for."""
    values = {value for name, value in _fields(url) if name == "text" or not _SEARCH.search(name)}
    segments = () if _searches(url) else map(unquote, urlsplit(url).path.split("/")[2:])
    return not {*values, *segments}.isdisjoint(texts)


def values_in(url: str) -> list[str]:
    """The parts of a page's address that may say which record it is about."""
    return [*(value for _, value in _fields(url)), *re.findall(r"[^/#]*\d[^/#]*", urlsplit(url).path)]


def site_of(url: str) -> tuple[str, ...]:
    """The last two labels of the host. Under co.uk that takes in too much, which errs toward caution."""
    return tuple((urlsplit(url).hostname or "").split(".")[-2:])


def names_sign_in(text: str) -> bool:
    """Whether an address, less its query, or a control's name is that of signing in."""
    return says_sign_in(text) or bool(_SIGN_IN_ADDRESS.search(text.partition("?")[0]))


def says_sign_in(text: str) -> bool:
    """The same, in so many words."""
    return bool(_SIGN_IN.search(re.sub(r"\?[^#]*", "", text)))


def names_sign_out(text: str) -> bool:
    return bool(_SIGN_OUT.search(text))
