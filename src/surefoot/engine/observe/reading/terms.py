"""The terms of a query, and how often a text holds them."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

# Scripts that are written without spaces, or that glue particles to their words: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_RUN = re.compile(f"[{_UNSPACED}]+")
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = re.compile(f"{_LETTER}+")
_IDENTIFIER = re.compile(rf"(?<!{_LETTER})(?:--|__)?{_LETTER}+(?:[._:/-]+{_LETTER}+)+|(?:--|__){_LETTER}+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEAR = 16
"""Two words count as a phrase when at most this many characters part them: room for "of the"."""
_QUOTATION_WORDS = 3
"""A query this long is no accident where a page has it word for word."""

_STOP_WORDS = frozenset(
    _WORD.findall(
        "a an and are as at be been by can could did do does for from get had has have how i if in into is it its "
        "many me much my of on or s should that the their there this to was we were what when where which who whom "
        "why will with would you your"
    )
)
_STEMMERS = {
    "ar": "arabic", "ca": "catalan", "da": "danish", "de": "german", "el": "greek", "es": "spanish", "fi": "finnish",
    "fr": "french", "hu": "hungarian", "id": "indonesian", "it": "italian", "nb": "norwegian", "nl": "dutch",
    "no": "norwegian", "pt": "portuguese", "ro": "romanian", "ru": "russian", "sv": "swedish", "tr": "turkish",
}  # fmt: skip


def fold(text: str) -> str:
    """Drop what people leave out when they type a query: case, accents and character width."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text))).casefold()


class Terms:
    """What a query asks for: stems, neighbouring pairs of them, identifiers, bigrams of unspaced scripts, and itself.

    A page is searched once, so no index is built. One regular expression finds the few words that begin like a
    term, and only those are stemmed.
    """

    def __init__(self, query: str, language: str = "") -> None:
        import snowballstemmer  # It loads some thirty languages, which a server that is starting cannot spare.

        self._stem = cache(snowballstemmer.stemmer(_STEMMERS.get(language[:2].lower(), "english")).stemWord)
        query = fold(query)
        words = _WORD.findall(query)
        telling = [word for word in words if word not in _STOP_WORDS]
        stems = [self._stem(word) for word in (telling if telling or _RUN.search(query) else words)]
        self._bigrams = {run[at : at + 2] for run in _RUN.findall(query) for at in range(max(1, len(run) - 1))}
        identifiers = {f"`{name}`": re.escape(name) for name in _IDENTIFIER.findall(query)}
        quotation = {f'"{query}"': r"[\W_]+".join(words)} if len(words) >= _QUOTATION_WORDS else {}
        self._literals = {term: re.compile(f"{each}(?!{_LETTER})") for term, each in (identifiers | quotation).items()}
        self.words = frozenset(stems) | self._bigrams
        self.weights: dict[str, float] = {
            **dict.fromkeys(stems, 1),
            **{_pair(*pair): 0.4 for pair in pairwise(stems)},
            # Hiragana on its own mostly spells grammar.
            **{bigram: 0.3 if _HIRAGANA.fullmatch(bigram) else 1 for bigram in self._bigrams},
            **dict.fromkeys(identifiers, 1.5),
            **dict.fromkeys(quotation, 4),
        }
        # A stemmer may respell the last letter that it keeps: "city" gives "citi".
        starts = "|".join(sorted({re.escape(stem[: max(2, min(4, len(stem) - 1))]) for stem in stems}))
        self._candidates = re.compile(f"(?<!{_LETTER})(?:{starts}){_LETTER}*") if stems else None

    def count(self, text: str) -> dict[str, int]:
        """How often `text` holds each term."""
        text = fold(text)
        counts = {bigram: found for bigram in self._bigrams if (found := text.count(bigram))}
        last, end = "", 0
        for match in self._candidates.finditer(text) if self._candidates else ():
            if (stem := self._stem(match[0])) in self.weights:
                counts[stem] = counts.get(stem, 0) + 1
                if match.start() - end <= _NEAR and (pair := _pair(last, stem)) in self.weights:
                    counts[pair] = counts.get(pair, 0) + 1
                last, end = stem, match.end()
        if counts:
            for name, pattern in self._literals.items():
                if found := len(pattern.findall(text)):
                    counts[name] = found
        return counts


def _pair(one: str, other: str) -> str:
    """In either order, so that "largest city" finds "the city is the largest"."""
    return " ".join(sorted((one, other)))
