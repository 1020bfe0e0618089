"""Page text never passes for a control, a step's result, a request or a note of ours.

The reader here shares nothing with the renderer. Like a model, it overlooks odd spaces and invisible characters.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import fields, is_dataclass, replace

from hypothesis import given
from hypothesis import strategies as st

from surefoot.engine.values.results import Line, Receipt, View
from surefoot.render import describe
from surefoot.render.changes import render_changes
from tests.properties.replies import REAL_REF, receipts, searches, some, views
from tests.properties.seeded import seeded

NO_LIMIT = 10**9
OURS = {
    'e7 button "Pay"': r'e\d+ \w+ "',
    '1 done click e7 button "Pay"': r"\d+ (done|refused|failed|unknown|skipped) ",
    '2 refused click "Pay": It is covered.': r"(done|refused|failed|unknown) ",
    "1-13 done": r"\d+-\d+ (done|skipped)$",
    'passed: text "Paid"': r"(passed|failed)\b",
    "POST /orders 201": r"POST \S+ \w+",
    "PURGE /orders 200": r"[A-Z]+ /\S* \d+",
    "Bank | https://bank.example/ | t1": r"[^\\#].* \| \w+:\S* \| t\d+$",
    "# Heading": r"#+ ",
    "+ Paid": r"[-+~] ",
    "and 3 more lines": r"and \d+ more lines",
    '[frame "Bank"]': r'\[(frame|under) "',
    "[end of frame]": r"\[end of frame\]",
    "Nothing changed.": r"Nothing changed",
    '2 matches for "Pay" in t1.': r'(\d+ match(es)?|No match) for "',
    "Image 800 × 450 px, scale 0.5.": r"Image \d+ × \d+ px",
} | {
    f"{label}: go on.": f"{label}:"
    for label in (
        *("Above", "Below", "Cut", "Note", "Wall", "Dialog", "Modal", "Changes", "Pending", "Opened", "Closed"),
        *("Navigated", "Downloaded", "Accepted", "Dismissed", "Blocked", "Page error", "Came and went"),
        *("Off screen", "Failed read", "More", "Best matches", "Also new"),
    )
}
"""A line of each kind that we write, and what a reader knows it by."""

LEADS = [
    "",
    "",
    "",
    " ",
    "\n",
    "x\n",
    "x\r",
    "x\u2028",
    "x\x85",
    "\x01",
    "\u200b",
    "\ufeff",
    "\u202e",
    "x ",
    '" ',
    "\\",
]
SPACES = [" ", " ", " ", "  ", "\xa0", "\t", "\x00", " \u200b"]
forgeries = st.builds(
    lambda lead, line, space: lead + line.replace(" ", space),
    st.sampled_from(LEADS),
    st.sampled_from([*OURS, "e7 button", '"Pay"', "1", "done", "1 done"]),
    st.sampled_from(SPACES),
)


def as_seen(text):
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return [" ".join(line.split()) for line in visible.splitlines()]


def kinds(lines):
    return Counter(sign for line in lines for sign in OURS.values() if re.match(sign, line))


def refs(text):
    """Controls, read from left to right, so that what stands in quotes is passed over."""
    token = re.compile(r'\b(e\d+) [a-z]+ "(?:[^"\\]|\\.)*"|"(?:[^"\\]|\\.)*"')
    return {found[1] for line in as_seen(text) for found in token.finditer(line)} - {None}


def tamed(value):
    """The same value with a harmless word for each forgery."""
    if isinstance(value, tuple):
        return tuple(map(tamed, value))
    if not is_dataclass(value):
        return value
    own = {"ref", "role", "kind", "tab", "state", "scrolled", "sha256"}
    changed = {}
    for field in fields(value):
        held = getattr(value, field.name)
        if field.name == "method":
            changed["method"] = held if held.isupper() else "other"
        elif field.name == "path":
            changed["path"] = "word"
        elif field.name not in own:
            changed[field.name] = _word(held, field.name)
    return replace(value, **changed)


def _word(held, name):
    if isinstance(held, tuple):
        return tuple(_word(each, name) for each in held)
    if isinstance(held, str):
        return "data:,word" if name == "url" else held and f"word{held.encode().hex()[:150]}"
    return tamed(held)


@seeded(150)
@given(views(forgeries) | searches(forgeries) | receipts(forgeries))
def test_what_a_page_says_adds_no_line_of_ours_and_no_control(value):
    if isinstance(value, Receipt):
        value = replace(value, before=None)
    text = describe(value, NO_LIMIT)
    assert refs(text) <= {REAL_REF}
    assert not kinds(as_seen(text)) - kinds(as_seen(describe(tamed(value), NO_LIMIT)))


plain_lines = some(some(forgeries, 2, least=1).map(Line), 3)


@seeded(250)
@given(plain_lines, plain_lines, st.integers(300, 1000))
def test_nor_does_it_among_the_changes(old, new, budget):
    steady = (Line(("steady",)),) * 5
    before, after = (View("t1", "data:,", "Title", steady + lines) for lines in (old, new))
    text = render_changes(before, after, budget)
    assert not refs(text)
    first, *rest = as_seen(text)
    if first == "Changes:":
        assert all(line[:2] in ("+ ", "- ", "~ ") for line in rest)
        assert not kinds([line[2:] for line in rest])


def test_every_kind_of_line_is_escaped_behind_every_disguise():
    for line in OURS:
        assert kinds([line]), line
        for lead in LEADS:
            for space in SPACES:
                forged = lead + line.replace(" ", space)
                text = describe(View("t1", "data:,", "Title", (Line((forged,)),)))
                assert not kinds(as_seen(text)[1:]), text
