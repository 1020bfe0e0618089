"""A view, or what a search found, within a budget."""

from collections.abc import Sequence

from surefoot.engine.values.quoting import clip, quote, quote_all
from surefoot.engine.values.results import Beyond, Found, Line, View
from surefoot.render import brief
from surefoot.render.events import event_lines
from surefoot.render.lines import Vital, address, cut, fit, inert, line_text, opens_like_ours, size
from surefoot.render.menus import Menus
from surefoot.render.requests import pending_line

_WALLS = {
    "captcha": "Wall: a CAPTCHA. Hand over to a person to solve it.",
    "bot": "Wall: the site is turning automated browsers away. Hand over to a person.",
    "sign_in": "Wall: a sign-in page. Sign in, or hand over to a person.",
    "pdf": "Note: this is a PDF. Use browser_read for its text.",
}
_TEXT_LENGTHS = (None, 600, 240)
"""When a screen is too full, its paragraphs are shortened to each of these in turn."""


def heading(view: View) -> str:
    title = inert(clip(view.title, 100)).replace("|", "¦")
    # The bar that follows is judged with it, since it would complete a title such as "1 done".
    parts = ["\\" * opens_like_ours(f"{title} |") + title, address(view.url, 100 if view.brief else 200), view.tab]
    if not view.complete and view.screens > 1 and not view.narrowed:
        parts.append(f"screen {view.screen} of {view.screens}")
    if view.status and view.status >= 400:
        parts.append(f"HTTP {view.status}")
    return " | ".join(filter(None, parts))


def notices(view: View) -> list[str]:
    """What stands between the caller and the page."""
    if dialog := view.dialog:
        offer = f", offering {quote(dialog.default)}" if dialog.default else ""
        step = '{"op":"dialog","accept":true' + (',"text":"…"}' if dialog.kind == "prompt" else "}")
        message = quote(dialog.message or "Leave this page?", 500)
        return [
            f"Dialog: {dialog.kind} {message}{offer}. The page waits. Answer with the step {step}, or accept false."
        ]
    lines = [_WALLS[view.wall]] if view.wall else []
    if view.failure:
        lines.append(f"Note: the page did not load: {view.failure}")
    if view.modal is not None:
        lines.append(f"Modal: {view.modal and quote(view.modal) + ' '}blocks the page behind it.")
    if view.too_wide:
        lines.append("Note: the page scrolls sideways, {} px in {}.".format(*view.too_wide))
    if view.canvas:
        lines.append("Note: the page is mostly canvas. Use a screenshot, and click with x and y.")
    return lines


def missing_line(missing: Sequence[str]) -> list[str]:
    return [f"No match for {quote_all(missing)}."] if missing else []


def find_notes(view: View) -> list[str]:
    """Why a view is not just what the caller was looking for."""
    return [f"Note: find was set aside, as {view.not_narrowed}."] * bool(view.not_narrowed) + missing_line(view.missing)


def render_matches(view: View) -> list[str]:
    more: list[str] = [Vital(f"More: {view.more_matches} more match as well. Use browser_observe find.")] * bool(
        view.more_matches
    )
    if view.weaker_matches and not more:
        more = [f"More: {view.weaker_matches} weaker."]
    return ["Best matches:", *map(line_text, view.lines), *more]


def render_view(view: View, budget: int, menus: Menus | None = None) -> str:
    news = [*event_lines(view.events, view.tab), *pending_line(view.pending, view.url)]
    # No news is vital here, since it must not crowd out the heading.
    top = [*map(str, news), *map(Vital, [heading(view), *notices(view), *find_notes(view)])]
    if view.narrowed:
        return fit([*top, *render_matches(view)], budget)
    above = _beyond("Above", view.above)
    below = _beyond("Below", view.below) or (
        ["Below: more text."] if not view.complete and view.screen < view.screens else []
    )
    if below and view.modal is None:
        below = [f"{below[0]} Use find, or scroll."]
    if view.brief and view.below and view.below.fields:
        below.append(f"Below: the form goes on with {quote_all(view.below.fields, len(view.below.fields))}.")
    if size("\n".join([*top, *above, *below])) > budget // 2:
        above, below = [], ["Below: more. Use find, or scroll."] * bool(above or below)
    lines, folded = menus.without_known(view) if menus else (view.lines, [])
    top += folded
    if view.brief and (shorter := brief.briefly(lines)) != lines:
        lines, top = shorter, [*top, brief.NOTE]
    top = menus.untold(top) if menus else top
    body = _body(lines, budget - size("\n".join([*top, *above, *below])) - 1) if view.lines else []
    if not view.lines and not notices(view):
        body = ["Note: there is nothing to show here."]
    return fit([*top, *above, *body, *below], budget)


def _beyond(side: str, beyond: Beyond | None) -> list[str]:
    if beyond is None or not (beyond.controls or beyond.headings):
        return []

    def count(controls: int) -> str:
        return f"{'about ' * beyond.estimated}{controls} control{'s' * (controls != 1)}" if controls else "text"

    if not beyond.headings:
        return [f"{side}: {count(beyond.controls)}."]
    more = f" and {beyond.more_headings} more" if beyond.more_headings else ""
    apart = beyond.unheaded if beyond.unheaded > beyond.controls / 4 else 0
    lead = f"{count(apart)}, and " * bool(apart)
    return [f"{side}: {lead}{count(beyond.controls - apart)} under {quote_all(beyond.headings)}{more}."]


def _body(lines: tuple[Line, ...], room: int) -> list[str]:
    """All the lines if they fit. Otherwise long paragraphs are shortened, then menus go, and then the end."""
    for longest in _TEXT_LENGTHS:
        texts = [line_text(line, longest) for line in lines]
        note = ["Cut: long paragraphs. Use browser_read for them."] if longest else []
        if size("\n".join(texts + note)) <= room:
            return texts + note
    advice = "Use find or within, or a larger budget."
    room -= size(f"Cut: 00000 lines of this screen, 00000 of them menus. {advice}")
    used = sum(size(text) + 1 for text in texts)
    kept = dict(enumerate(texts))
    menus = [index for index, line in enumerate(lines) if line.aside]
    # The first lines of the menus stay for as long as the content's do.
    for index in dict.fromkeys([*reversed(menus[8:]), *reversed(range(len(lines)))]):
        if used <= room:
            break
        text = kept.pop(index)
        used -= size(text) + 1
        if room - used > 200:  # One long line, of which a part is better than none.
            kept[index] = cut(text, room - used - 1)
            used = room
    gone = len(lines) - sum(kept.get(index) == text for index, text in enumerate(texts))
    asides = sum(index not in kept for index in menus)
    note = [f"Cut: {gone} lines of this screen{f', {asides} of them menus' if asides else ''}. {advice}"]
    return [kept[index] for index in sorted(kept)] + note


def render_found(found: Found, budget: int) -> str:
    ending = {
        "no": "",
        "found": " Scrolled a list to reach it.",
        "end": " Scrolled to the end of every list.",
        "gave_up": " Gave up scrolling before the end of a list: it may be further on.",
    }[found.scrolled]
    if not found.matches:
        return cut(f"No match for {quote(found.query, 80)} in {found.tab}.{ending} Try fewer or other words.", budget)
    lines: list[str] = []
    ending += "".join(f" {line}" for line in missing_line(found.missing))
    count = f"{found.total} match{'es' * (found.total != 1)} for {quote(found.query, 60)} in {found.tab}"
    advice = "Add words, or use within."
    room, under, shown = budget - size(f"{count}; the best 00 follow. {advice}{ending}"), "", 0
    for match in found.matches:
        entry = [f"[under {quote(match.under)}]"] if match.under and match.under != under else []
        entry.append(cut(line_text(match.line), max(budget // 5, 120)))
        room -= size("\n".join(entry)) + 1
        if room < 0 and lines:
            break
        lines += entry
        under, shown = match.under, shown + 1
    rest = f"; the best {shown} follow. {advice}" if shown < found.total else "."
    return fit([count + rest + ending, *lines], budget)
