"""Lines of the view as text. Page text is escaped so that it cannot pass for a control, a step or a note of ours."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from surefoot.engine.values.quoting import clip, quote
from surefoot.engine.values.results import Control, Line

_INVISIBLE = "\u00ad\u200b-\u200f\u2060-\u2064\ufeff"
_GAP = rf"[\s{_INVISIBLE}]+"
_GAPS = re.compile(_GAP)
_HIDDEN = re.compile(f"[{_INVISIBLE}]")
_CONTROL_LIKE = re.compile(rf'(\be\d+{_GAP}[a-z]+{_GAP})(?=["“])', re.IGNORECASE)
_TAB_LIKE = re.compile(rf"\|(?={_GAP}t\d+\b)")
_OUR_OPENINGS = re.compile(
    r"[#+~\\]|- |e\d+ |\[(?:frame|end of|under|e\d)|.* \| t\d+( \||$)"
    r"|(?:\d+(?:-\d+)?\.? )?(?:done|refused|failed|unknown|skipped|passed)[ :]|\d+(?:-\d+)? (?:done|skipped)$"
    r"|(?:GET|POST|PUT|PATCH|DELETE) \S|[A-Z]+ (?:/(?! [^\d\W])|https?:)"
    r"|Nothing changed|No match for \"|\d+ match(?:es)? for \"|and \d+ more lines|Image \d+ × "
    r"|(?:Above|Below|Cut|Note|Wall|Dialog|Modal|Changes|Pending|Opened|Closed|Navigated|Downloaded|Accepted"
    r"|Dismissed|Blocked|Page error|Came and went|Off screen|Failed read|Left out|More|Best matches|Also new"
    r"|Also sent|Sent on a socket|Menus|Near it|Caught|Server said|Recipes for this site|Dry run|Plan|Not allowed):"
    r"|Paused at line |Line \d+ (?:raised|cannot|was|refused|failed|unknown)|[\d,]+ steps? done|Saved [\d,]+ rows? to "
)
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_REF = re.compile(r"\be\d+ ")
_OVERFLOW = "Cut: more than the budget holds."
_SHORTEST_LINE = 120
_FRAME_MARKS = {"frame": "", "frame_loading": " is loading", "frame_failed": " could not be loaded"}


class Vital(str):
    """A line that is among the last to go when there is too little room."""


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut(text: str, most: int) -> str:
    """At most `most` bytes of `text`, as valid UTF-8: a page can hand us half a surrogate pair."""
    data = text.encode(errors="replace")
    if len(data) <= most:
        return data.decode()
    return data[: most - 3].decode(errors="ignore") + "…" if most >= 3 else ""


def fit(lines: Sequence[str], room: int) -> str:
    """The lines in at most `room` bytes, and a note if that is not all of them.

    Long lines are shortened first. Then lines go from the end, and the vital ones only after all others.
    """
    if size(whole := "\n".join(lines)) <= room:
        return cut(whole, room)
    left = room - size(_OVERFLOW)
    kept: dict[int, str] = {}
    for index in sorted(range(len(lines)), key=lambda index: not isinstance(lines[index], Vital)):
        text = cut(lines[index], min(max(room // 4, _SHORTEST_LINE), left - 1))
        if text != lines[index] and size(text) < _SHORTEST_LINE // 3:
            break
        kept[index] = text
        left -= size(text) + 1
    return cut("\n".join([*(kept[index] for index in sorted(kept)), _OVERFLOW]), room)


def inert(text: str) -> str:
    """Page text for the middle of a line."""
    return _CONTROL_LIKE.sub(r"\1\\", _TAB_LIKE.sub("¦", _UNSEEN.sub(" ", text)))


def printed_text(line: str) -> str:
    """A line that a program printed, which may be a page's. Markdown's marks mean nothing of ours there, and stay."""
    text = inert(line.replace("\t", "  "))
    return f"\\{text}" if opens_like_ours(text) and text.lstrip()[:1] not in "#-+~\\" else text


def address(url: str, longest: int) -> str:
    """A URL as one word. With a space, a page could write marks of its own after it."""
    return _GAPS.sub("%20", _UNSEEN.sub(" ", clip(url, longest)))


def opens_like_ours(text: str) -> bool:
    """Judged as a reader sees it, so that odd spaces and invisible characters are no disguise."""
    return _OUR_OPENINGS.match(" ".join(_HIDDEN.sub("", text).split())) is not None


def control_name(control: Control) -> str:
    return f"{control.ref} {control.role} {quote(control.name)}"


def without_refs(text: str) -> str:
    """A page that is loaded again has new refs, and is the same page."""
    return _REF.sub("", text)


def control_text(control: Control) -> str:
    words = [control_name(control)]
    if control.value is not None:
        words.append(f"= {quote(control.value, 300)}")
    words += control.states
    if control.options:
        options = [quote(option)[1:-1].replace("|", "\\|").replace("]", "\\]") for option in control.options]
        words.append(f"[{' | '.join(options + [f'+{control.more_options}'] * bool(control.more_options))}]")
    if control.row not in ("", control.name):
        words.append(f"in {quote(control.row, 80)}")
    if control.beside:
        words.append(f"near {quote(control.beside, 50)}")
    return " ".join(words)


def line_text(line: Line, longest: int | None = None) -> str:
    """`longest` shortens each run of text."""
    if line.kind == "frame_end":
        return "[end of frame]"
    if line.kind in _FRAME_MARKS:
        (name,) = line.parts
        return (
            f"[{control_text(name)}]"
            if isinstance(name, Control)
            else f"[frame {quote(name, 60)}{_FRAME_MARKS[line.kind]}]"
        )
    text = ""
    for part in _runs(line.parts):
        piece = (
            control_text(part)
            if isinstance(part, Control)
            else inert(clip(part, longest or len(part)).replace("\n", "\\n"))
        )
        text += piece if not text or (isinstance(part, str) and piece[:1] in ".,;:)") else f" {piece}"
    if line.kind == "heading":
        return f"{'#' * min(max(line.level, 1), 6)} {text}"
    return f"\\{text}" if text and isinstance(line.parts[0], str) and opens_like_ours(text) else text


def _runs(parts: Sequence[str | Control]) -> Iterator[str | Control]:
    """Neighbouring texts as one, since two harmless halves can make a whole that is not."""
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        run = list(group)
        yield from [" ".join(map(str, run))] if is_text else run
