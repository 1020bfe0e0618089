"""Answer a query in few tokens: the passages that stand out come first and alone, and a cursor leads to the rest."""

import math
import re
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate, takewhile

from surefoot.engine.observe.reading import paging
from surefoot.engine.observe.reading.passages import Match, Passage, rank
from surefoot.engine.values.reading import Reading

_MOST_TOKENS = 600
_FRAME_TOKENS = 45
"""What a reply's frame and its line about the cursor take at most."""
_RIVALS_THE_BEST = 0.5
"""A passage that scores this share of the best one is about as likely to hold the answer."""
_WORTH_SHOWING = 0.2
"""One that scores less than this share is noise."""
_TOKEN = re.compile(r"\b[A-Z]?[a-z]{1,7}|[A-Z]?[a-z]{1,4}|[A-Z]{1,2}| ?\d{1,3}|\n|  +|[^ ]")


def answer(
    reading: Reading, candidates: list[Passage], query: str, language: str, cursor: str | None, budget: int
) -> Reading:
    """The best passages that fit, each under its headings."""
    ranked = rank(candidates, query, language)
    if not ranked:
        return replace(
            reading, notes=(*reading.notes, "everything, as no passage has the query's words. Try others, or no query.")
        )
    likely, others = _sift(ranked)
    passages = likely + others
    # The cursor is a place in all the passages, one after another, as the last to be shown may have been cut short.
    texts = [passage.text for passage in passages]
    everything, subject = "".join(texts), f"{reading.url} {query}"
    starts = [0, *accumulate(map(len, texts))]
    place = paging.resume(everything, cursor, subject)
    room = paging.room_in(reading, budget)
    tokens = _MOST_TOKENS - _FRAME_TOKENS - _estimate_tokens(paging.overhead(reading))

    def fits(chosen: list[Passage]) -> bool:
        text = _quote(chosen, reading.title)
        return paging.size(text) <= room and _estimate_tokens(paging.quoted(text)) <= tokens

    shown: list[Passage] = []
    for index in range(bisect_right(starts, place) - 1, len(passages if cursor else likely)):
        passage = replace(passages[index], text=everything[place : starts[index + 1]])
        while not shown and not fits([passage]):
            passage = replace(passage, text=passage.text[: len(passage.text) * 9 // 10 or 1], headings=())
        if not fits([*shown, passage]):
            break
        shown.append(passage)
        place += len(passage.text)
    remaining = len(starts) - bisect_right(starts, place)
    more = paging.cursor_at(everything, place, subject) if remaining else None
    return replace(reading, text=_quote(shown, reading.title), cursor=more, remaining=remaining, unit="weaker passages")


def _sift(ranked: list[Match]) -> tuple[list[Passage], list[Passage]]:
    """The likely answers, and the other passages worth showing.

    A query may ask two things, so a passage is also likely when it holds a word that the better ones lack.
    """
    best = ranked[0].score
    likely, others = [], []
    covered: set[str] = set()
    for score, passage, words in takewhile(lambda match: match.score >= best * _WORTH_SHOWING, ranked):
        if score >= best * _RIVALS_THE_BEST or not words <= covered:
            likely.append(passage)
            covered |= words
        else:
            others.append(passage)
    return likely, others


def _quote(passages: list[Passage], title: str) -> str:
    """The best section first. Within one, passages keep the page's order, and "[…]" marks a gap."""
    sections: dict[tuple[str, ...], list[Passage]] = {}
    for passage in passages:
        sections.setdefault(passage.headings, []).append(passage)
    parts = []
    for headings, members in sections.items():
        *outer, own = headings[-3:] or ("",)
        outer = [heading for heading in outer if not title.startswith(heading)]
        lines = [f"## {' > '.join([*(paging.shorten(heading, 50) for heading in outer), own])}"] if own else []
        members.sort(key=lambda passage: passage.position)
        for before, passage in zip([None, *members], members, strict=False):
            if before and passage.position > before.position + 1:
                lines.append("[…]")
            if passage.text != own:
                lines.append(passage.text)
        parts.append("\n".join(lines))
    return "\n\n".join(parts)


def _estimate_tokens(text: str) -> int:
    """A cautious guess at the tokens that `text` costs a model. Bytes would do only for English prose."""
    tokens = _TOKEN.findall(text)
    # Common Han characters are one token and rarer ones two; emoji are two or three.
    rare = sum(0.5 if token < "\U00010000" else 2 for token in tokens if token >= "\u0900")
    return math.ceil(len(tokens) + rare)
