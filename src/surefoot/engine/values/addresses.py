"""What a request's address and body tell of its purpose, where its method does not."""

import re
from urllib.parse import parse_qsl, urlsplit

_TOKEN = re.compile(
    r"csrf|xsrf|nonce|sesskey|^_?(authenticity_|form_|confirmation_|unsubscribe_)?token$", re.IGNORECASE
)
_SEARCH = re.compile(
    r"search|query|filter|keyword|^(q|s|k|term|text|find|sort|order|page|limit|where\b.*)$", re.IGNORECASE
)
_ACTION = re.compile(r"(^|_)(action|do|op|cmd|delete|remove|add|toggle)(_|$)", re.IGNORECASE)
_READS = re.compile(
    r"_?(search|msearch|autocomplete|suggest(ions)?|typeahead|lookup|preview|validate)(\.\w+)?", re.IGNORECASE
)
_BEATS = re.compile(r"heartbeat|keep-?alive|ping|poll|collect|analytics|telemetry|metrics|rum|beacon", re.IGNORECASE)
_BEAT_FOLDER = re.compile(r"/(heartbeat|keep-?alive|ping)/", re.IGNORECASE)
_GRAPHQL_QUERY = re.compile(r'"query"\s*:\s*"(?:\s|\\[nt])*(query\b|\{)')


def get_acts(url: str, *, form: bool) -> bool:
    """Whether going to this address plainly changes something: it carries a token, or is a form that is no search."""
    fields = parse_qsl(urlsplit(url).query, keep_blank_values=True)
    if any(_TOKEN.search(name) and len(value) >= 6 for name, value in fields):
        return True
    return form and not any(_SEARCH.search(name) for name in (*dict(fields), _last_segment(url)))


def redirects_back(asked: str, answer: str, page: str) -> bool:
    """Whether a link led somewhere only to return to its page, as one that deletes or toggles does."""
    link, end, start = map(urlsplit, (asked, answer, page))
    if (end.netloc, end.path) != (start.netloc, start.path):
        return False
    if link.path.rstrip("/") != start.path.rstrip("/"):
        return link.path != "/"
    return any(_ACTION.search(name) for name in dict(parse_qsl(link.query)).keys() - dict(parse_qsl(end.query)).keys())


def post_only_reads(url: str, body: str) -> bool:
    """A guess, good for keeping a receipt short and for nothing that safety rests on."""
    if '"query"' in body and "mutation" not in body and _GRAPHQL_QUERY.search(body):
        return True
    beats = _BEATS.fullmatch(_last_segment(url)) or _BEAT_FOLDER.search(urlsplit(url).path)
    return bool(beats or _READS.fullmatch(_last_segment(url)))


def _last_segment(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[2]
