"""Find the passages of a document that answer a query, with no model.

Ranking is BM25 over short passages. A passage also counts the words of the headings and terms that it stands under,
since a section seldom repeats its own subject.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from surefoot.engine.observe.reading.blocks import TERM, Block, blocks_of
from surefoot.engine.observe.reading.terms import Terms
from surefoot.engine.values.quoting import clip

_PASSAGE_BYTES = 480
_HEADING_LENGTH = 160
_SATURATION = 1.2
_LENGTH_WEIGHT = 0.5
_ASIDE_WEIGHT = 0.4
_BREAKS = [re.compile(pattern.encode()) for pattern in (r"\n", r"[.!?](?:\[\w+\])* |。|！|？", r"[,;] |，|、", " ")]


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    headings: tuple[str, ...]
    """The headings and terms that it stands under, outermost first."""
    position: int
    opens_section: bool = False
    aside: bool = False


class Match(NamedTuple):
    score: float
    passage: Passage
    words: frozenset[str]
    """Which of the query's words it holds, itself or in its headings."""


def split(blocks: list[Block]) -> list[Passage]:
    """Gather blocks into passages of a few sentences, none of which crosses a heading."""
    passages: list[Passage] = []
    for headings, body in _sections(blocks):
        groups: list[tuple[Block, str]] = []
        for block in body:
            for piece in _pieces(block.text):
                first, text = groups[-1] if groups else (block, "")
                alike = (first.header, first.aside) == (block.header, block.aside)
                if text and alike and _size(text) + _size(piece) < _PASSAGE_BYTES:
                    groups[-1] = first, f"{text}\n{piece}"
                else:
                    header = "" if block.header == block.text else clip(block.header, _HEADING_LENGTH)
                    groups.append((block, f"{header}\n{piece}" if header else piece))
        for index, (first, text) in enumerate(groups):
            passages.append(Passage(text, headings, len(passages), index == 0, first.aside))
    return passages


def rank(passages: list[Passage], query: str, language: str = "") -> list[Match]:
    """The passages that hold any of the query's terms, best first."""
    terms = Terms(query, language)

    @cache
    def in_heading(heading: str) -> dict[str, float]:
        # What is in brackets, such as a function's parameters, says less about the subject than the name before it.
        return dict.fromkeys(terms.count(heading), 0.4) | dict.fromkeys(terms.count(heading.partition("(")[0]), 1)

    average = sum(len(passage.text) for passage in passages) / max(1, len(passages))
    spread: Counter[str] = Counter()
    matches = []
    for passage in passages:
        length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * len(passage.text) / average
        found = {term: count / (count + _SATURATION * length) for term, count in terms.count(passage.text).items()}
        own = {*found, *(in_heading(passage.headings[-1]) if passage.opens_section and passage.headings else ())}
        if not own:
            continue
        for distance, heading in enumerate(reversed(passage.headings)):
            weight = 0.2 if distance else 0.8 if passage.opens_section else 0.5
            for term, share in in_heading(heading).items():
                weaker, stronger = sorted((found.get(term, 0), weight * share))
                found[term] = stronger + weaker / 2
        spread.update(own)
        matches.append((passage, found))
    worth = {
        term: weight * math.log(1 + (len(passages) - spread[term] + 0.5) / (spread[term] + 0.5))
        for term, weight in terms.weights.items()
    }
    scored = []
    for passage, found in matches:
        score = sum(worth[term] * strength for term, strength in found.items())
        scored.append(Match(score * (_ASIDE_WEIGHT if passage.aside else 1), passage, terms.words.intersection(found)))
    return sorted(scored, key=lambda each: -each.score)


def narrow(text: str, query: str, budget: int) -> str:
    """Cut Markdown or plain text down to the `budget` UTF-8 bytes that bear most on `query`.

    Passages keep their order and their headings, and "[…]" stands wherever text was left out. Room that the matches
    leave goes to the start of the text. A text that fits comes back whole.
    """
    if _size(text) <= budget:
        return text
    passages = split(blocks_of(text))
    gap = "[…]"
    chosen: dict[int, Passage] = {}
    room = budget - _size(gap)
    for passage in [*(match.passage for match in rank(passages, query)), *passages]:
        cost = _size(f"{gap}\n# {' > '.join(passage.headings)}\n{passage.text}\n")
        if cost <= room and passage.position not in chosen:
            chosen[passage.position] = passage
            room -= cost
    lines = []
    headings: tuple[str, ...] = ()
    for position, passage in sorted(chosen.items()):
        if position and position - 1 not in chosen:
            lines.append(gap)
        if passage.headings and passage.headings != headings:
            lines.append(f"# {' > '.join(passage.headings)}")
        headings = passage.headings
        lines.append(passage.text)
    if len(passages) - 1 not in chosen:
        lines.append(gap)
    return "\n".join(lines)


def _sections(blocks: list[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    """Each run of body blocks with its headings. A heading with nothing under it stands as its own body."""
    trail: list[Block] = []
    body: list[Block] = []
    bare = False
    for block in [*blocks, Block("", "", level=1)]:
        closes = block.level or TERM + block.depth
        ends = bool(trail) and trail[-1].level >= closes
        if block.level or ends:
            if body or (bare and ends):
                yield tuple(clip(heading.text, _HEADING_LENGTH) for heading in trail), body or trail[-1:]
            trail = [heading for heading in trail if heading.level < closes]
            body = []
        (trail if block.level else body).append(block)
        bare = bool(block.level)


def _pieces(text: str) -> Iterator[str]:
    """Cut a long block at the strongest break that is near: a line, a sentence, a clause or a word."""
    data = text.encode(errors="replace")
    start = 0
    while len(data) - start > _PASSAGE_BYTES:
        end = start + _PASSAGE_BYTES
        for pattern in _BREAKS:
            if ends := [match.end() for match in pattern.finditer(data, start + _PASSAGE_BYTES // 3, end)]:
                end = ends[-1]
                break
        piece = data[start:end].decode(errors="ignore")
        start += _size(piece)
        if piece.strip():
            yield piece.rstrip()
    if rest := data[start:].decode().rstrip():
        yield rest


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
