"""Views, receipts and search results of every shape, with a page's text drawn from a given strategy."""

from pathlib import Path

from hypothesis import strategies as st

from surefoot.engine.values.builders import click, text
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.results import (
    Beyond,
    CheckResult,
    Control,
    Dialog,
    Event,
    Found,
    Line,
    Match,
    Receipt,
    StepResult,
    View,
)
from surefoot.engine.values.writes import Request
from surefoot.storage import Artifact

REAL_REF = "e1"
"""The one ref that these values hold. Any other in a reply is the page's forgery."""


def some(items, most, least=0):
    return st.lists(items, min_size=least, max_size=most).map(tuple)


def controls(texts):
    return st.builds(
        Control, st.just(REAL_REF), st.just("button"), texts, st.none() | texts, options=some(texts, 2), row=texts
    )


def lines(texts):
    parts = some(texts | texts | controls(texts), 3, least=1)
    said = st.builds(Line, parts, st.sampled_from(["text", "row", "heading"]), st.integers(0, 9), st.booleans())
    return said | st.builds(Line, st.tuples(texts), st.sampled_from(["frame", "frame_loading", "frame_failed"]))


def urls(texts):
    return texts.map(lambda rest: f"data:,{rest}")


def events(texts):
    files = texts.map(lambda name: Artifact(Path(f"/downloads/{name}"), 1, "0" * 64))
    return (
        st.builds(Event, st.sampled_from(["accepted", "dismissed", "error"]), texts)
        | st.builds(Event, st.sampled_from(["navigated", "opened", "blocked"]), urls(texts), st.just("t2"))
        | st.builds(Event, st.just("download"), file=files)
    )


def views(texts, repeats=(1,)):
    """`repeats` makes long pages at no cost."""
    beyond = st.none() | st.builds(Beyond, st.integers(0, 999), st.booleans(), some(texts, 3), st.integers(0, 9))
    return st.builds(
        View,
        st.just("t1"),
        urls(texts),
        texts,
        st.builds(tuple.__mul__, some(lines(texts), 4), st.sampled_from(repeats)),
        complete=st.booleans(),
        above=beyond,
        below=beyond,
        modal=st.none() | texts,
        dialog=st.none() | st.none() | st.builds(Dialog, st.just("prompt"), texts, texts),
        events=some(events(texts), 2),
        pending=some(texts, 2),
        narrowed=st.booleans(),
        missing=some(texts, 2),
    )


def searches(texts, repeats=(1,)):
    matches = st.builds(tuple.__mul__, some(st.builds(Match, lines(texts), texts), 3), st.sampled_from(repeats))
    return st.builds(lambda query, found: Found("t1", query, found, len(found)), texts, matches)


def receipts(texts, repeats=(1,)):
    """As the engine makes them: some steps done, and at most one that is not."""
    messages = texts.map(lambda said: f"It says {quote(said)}.")
    done = st.builds(StepResult, st.just(click("Save")), st.just("done"), controls(texts))
    states = st.sampled_from(["refused", "failed", "unknown"])
    stopped = st.builds(StepResult, st.just(click("Save")), states, controls(texts), message=messages)
    methods = st.sampled_from(["POST", "GET", "PURGE", "refused", "e7", "+", "#", "passed"])
    return st.builds(
        Receipt,
        st.builds(
            lambda step, times, last: (step,) * times + last, done, st.sampled_from([1, 3, 12]), some(stopped, 1)
        ),
        some(st.builds(CheckResult, st.just(text("Saved")), st.booleans(), messages), 2),
        some(st.builds(Request, methods, urls(texts), st.sampled_from([None, 201, 500])), 2),
        some(events(texts), 2),
        some(texts, 2),
        some(texts, 2),
        changed=st.booleans(),
        before=st.none() | views(texts),
        view=st.none() | views(texts, repeats),
    )
