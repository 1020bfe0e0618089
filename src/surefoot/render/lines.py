"""Lines of the view as text. Page text is escaped so that it cannot pass for a control, a step or a note of ours."""

import re

from surefoot.engine.results import Control, Line
from surefoot.engine.wording import clip, quote

_CONTROL_LIKE = re.compile(r'(\be\d+ [a-z]+ )(?=["“])', re.IGNORECASE)
_OUR_OPENINGS = re.compile(
    r"[#+~\\]|- |e\d+ |\[(?:frame|end of|under|e\d)"
    r"|(?:\d+(?:-\d+)?\.? )?(?:done|refused|failed|unknown|skipped|passed)\b[ :]"
    r"|(?:GET|POST|PUT|PATCH|DELETE) \S|Nothing changed|.* \| t\d+( \||$)"
    r"|(?:Above|Below|Cut|Note|Wall|Dialog|Modal|Changes|Pending|Opened|Closed|Navigated|Downloaded|Accepted"
    r"|Dismissed|Blocked|Page error|Came and went|Off screen|Failed read|Left out|More):"
)
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_FRAME_MARKS = {"frame": "", "frame_loading": " is loading", "frame_failed": " could not be loaded"}


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def cut(text: str, most: int) -> str:
    """At most `most` bytes of `text`."""
    return (
        text if size(text) <= most else text.encode(errors="replace")[: max(most - 3, 0)].decode(errors="ignore") + "…"
    )


def inert(text: str) -> str:
    """Page text for the middle of a line."""
    return _CONTROL_LIKE.sub(r"\1\\", _UNSEEN.sub(" ", text))


def control_name(control: Control) -> str:
    return f"{control.ref} {control.role} {quote(control.name)}"


def control_text(control: Control) -> str:
    words = [control_name(control)]
    if control.value is not None:
        words.append(f"= {quote(control.value, 300)}")
    words += control.states
    if control.options:
        options = [quote(option)[1:-1].replace("|", "\\|").replace("]", "\\]") for option in control.options]
        words.append(f"[{' | '.join(options + [f'+{control.more_options}'] * bool(control.more_options))}]")
    if control.row:
        words.append(f"in {quote(control.row, 80)}")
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
    for part in line.parts:
        piece = control_text(part) if isinstance(part, Control) else inert(clip(part, longest or len(part)))
        text += piece if not text or (isinstance(part, str) and piece[:1] in ".,;:)") else f" {piece}"
    if line.kind == "heading":
        return f"{'#' * min(max(line.level, 1), 6)} {text}"
    return f"\\{text}" if isinstance(line.parts[0], str) and _OUR_OPENINGS.match(text) else text
