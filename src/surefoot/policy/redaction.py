"""Find known values in text, however a page or a protocol has spelt them."""

import base64
import html
import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from html.entities import codepoint2name
from itertools import groupby, product
from urllib.parse import quote, quote_plus

NOT_SHOWN = "[not shown]"
"""In a log of changes, an old value that is not known."""
MASK = "[masked]"
"""Stands for a secret that has no alias."""

_SHORT = 4
"""Fewer characters than this turn up by chance inside ordinary words."""

_CUT = "…"
_NOT_IN_NAMES = '<>:"/\\|?*~'
_SPACE = r"(?:\s|\+|%(?:25)?(?:20|09|0A|0D|2B|C2%A0)|\\{1,2}[nrt]|&nbsp;|&#(?:9|10|13|32|160);)+"
_REF = re.compile(r"e[0-9]+")
_AS_A_REF = r'(?! [a-z]+ ")(?!(?<=^{}) [a-z])'
_WHOLE_NUMBER = r"(?:(?<![0-9])|(?<=%[0-9a-f]{{2}})|(?<=%25[0-9a-f]{{2}})|(?<=\\u[0-9a-f]{{4}})){}(?![0-9])"
"""A PIN is not in a longer number, though it may follow the digits of an escape."""

Span = tuple[int, int]


class Redactor:
    """Replaces each value with its mark. Of more than `most_spelt`, the oldest are found only in their usual forms."""

    def __init__(self, most_spelt: int | None = None) -> None:
        self._values: dict[str, _Value] = {}
        self._most_spelt = most_spelt
        self._old_forms: set[str] = set()
        self._old_lengths: dict[str, set[int]] = {}
        """For the way in which some of those forms begin, how long they are."""

    def __bool__(self) -> bool:
        return bool(self._values or self._old_forms)

    def __contains__(self, value: str) -> bool:
        return value in self._values

    def add(self, alias: str, value: str) -> None:
        self._values.setdefault(value, _Value(f"[secret:{alias}]", value))

    def mask(self, value: str) -> None:
        """Add a value that has no alias."""
        self._values[value] = self._values.pop(value, _Value(MASK, value))
        if self._most_spelt and len(self._values) > self._most_spelt:
            self.remove(oldest := next(iter(self._values)))
            for form in _usual_forms(oldest):
                self._old_forms.add(form)
                self._old_lengths.setdefault(form[:_SHORT], set()).add(len(form))

    def remove(self, value: str) -> None:
        self._values.pop(value, None)

    def redact(self, text: str) -> str:
        if not self:
            return text
        folded = _fold(text) if _CUT in text else ""
        found = [(*span, value.marker) for value in self._values.values() for span in value.find(text, folded)]
        found += [
            (at, at + length, MASK)
            for at in range(len(text) if self._old_forms else 0)
            for length in self._old_lengths.get(text[at : at + _SHORT], ())
            if text[at : at + length] in self._old_forms
        ]
        if not found:
            return text
        # Text may pass through twice. Our own markers count as finds, so a value inside one cannot break it up.
        for marker in {value.marker for value in self._values.values()}:
            found += [(*match.span(), marker) for match in re.finditer(re.escape(marker), text)]
        pieces, done = [], 0
        for start, end, marker in sorted(found, key=lambda find: (find[0], -find[1])):
            if end > done:  # Of two values that overlap, neither may be left half shown.
                pieces += [text[done:start], marker]
                done = end
        return "".join([*pieces, text[done:]])


def without_texts(texts: Iterable[str], whole: str) -> str:
    """Mask texts as they are written, and keep the number of lines. A very short one is left."""
    for text in sorted(texts, key=len, reverse=True):
        if len(text) >= _SHORT:
            whole = whole.replace(text, MASK + "\n" * text.count("\n"))
    return whole


class _Value:
    """Its patterns are made when first needed, since most of what is typed gives way to the next key."""

    def __init__(self, marker: str, value: str) -> None:
        self.marker = marker
        self._value, self._bare = value, value.strip()

    @cached_property
    def _patterns(self) -> list[re.Pattern[str]]:
        bare = self._bare
        # A one-line field drops line breaks. Outside ASCII, a change of case alters the length or the escapes.
        forms = {bare, re.sub(r"[\r\n]", "", bare)} | (set() if bare.isascii() else {bare.upper(), bare.lower()})
        spelt = "|".join(map(_any_spelling, sorted(forms, key=len, reverse=True)))
        if len(bare) < _SHORT:
            spelt = rf"(?<![^\W_])(?:{spelt})(?![^\W_])"
            if _REF.fullmatch(bare):  # A control's ref that happens to equal the value gives nothing away.
                spelt += _AS_A_REF.format(bare)
        elif re.fullmatch(r"[0-9]{12,}", bare):  # A card's number is shown in groups.
            spelt = f"(?:-|{_SPACE})?".join(bare)
        elif re.fullmatch(r"[0-9]{4,5}", bare):
            spelt = _WHOLE_NUMBER.format(bare)
        encoded = {form for text in (self._value, bare) for form in _in_base64(text)} if len(bare) >= _SHORT else ()
        return [re.compile(spelt, re.IGNORECASE | re.MULTILINE), *map(re.compile, encoded)]

    @cached_property
    def _cut_forms(self) -> set[str]:
        plain = (self._bare, " ".join(self._bare.split())) if len(self._bare) >= _SHORT else ()
        return {_fold(form) for text in plain for form in _usual_forms(text)}

    def find(self, text: str, folded: str) -> Iterator[Span]:
        for pattern in self._patterns:
            yield from (match.span() for match in pattern.finditer(text))
        for cut in re.finditer(_CUT, folded):
            for form in self._cut_forms:
                yield from _fragments(form, folded, cut.start())


def _any_spelling(value: str) -> str:
    """A pattern that lets each character be escaped or not, because no two encoders escape the same ones."""
    parts = []
    for char, run in groupby(re.sub(r"\s+", " ", value)):
        count = len(list(run))
        if char == " ":
            parts.append(_SPACE)
        elif char.isascii() and char.isalnum():
            parts.append(char * count)
        elif char == "\\":  # Counted as a run, or matching would try every way to share out the backslashes.
            parts.append(rf"(?:{_escapes(char)}|\\){{{count},{count * 4}}}")
        else:
            parts.append(rf"(?:{_escapes(char)}|\\{{0,3}}{re.escape(char)}){{{count}}}")
    return "".join(parts)


def _escapes(char: str) -> str:
    """One character in a URL, in JSON and in HTML, also when encoded twice, and in the name of a download."""
    code, units = ord(char), char.encode("utf-16-be", "replace").hex()
    url = "".join(f"%(?:25)?{byte:02x}" for byte in char.encode(errors="replace"))
    script = "".join(rf"\\{{1,2}}u{units[at : at + 4]}" for at in range(0, len(units), 4))
    name = "apos" if char == "'" else codepoint2name.get(code)
    entity = "|".join(filter(None, (f"#0*{code}", f"#x0*{code:x}", name)))
    forms = [url, script, f"&(?:amp;)?(?:{entity});", *_old_escapes(char), *"_" * (char in _NOT_IN_NAMES)]
    return "|".join(forms)


def _old_escapes(char: str) -> Iterator[str]:
    """As `escape()` writes it, and a form on a page in Latin-1, and as its UTF-8 reads on such a page."""
    yield from (rf"\\{{1,2}}x{byte:02x}" for byte in char.encode("latin-1", "ignore"))
    if not char.isascii():
        yield from (
            f"%(?:25)?{byte:02x}" for byte in {*char.encode("latin-1", "ignore"), *char.encode("cp1252", "ignore")}
        )
        yield "".join(f"%(?:25)?u{unit}" for unit in re.findall("....", char.encode("utf-16-be", "replace").hex()))
        yield f"%26%23{ord(char)}%3b"
        yield from {re.escape(char.encode(errors="replace").decode(page, "replace")) for page in ("latin-1", "cp1252")}


def _in_base64(value: str) -> Iterator[str]:
    """Patterns for the value at each of the three offsets that it can have, as in `user:password`."""
    codings = ("utf-8", "latin-1") if max(value) <= "\xff" else ("utf-8",)  # The second is what `btoa()` takes.
    for data, offset in product({value.encode(coding, "replace") for coding in codings}, range(3)):
        encoded = base64.b64encode(bytes(offset) + data).decode()
        # The characters at either edge also hold bits of the value's neighbours.
        start, end = -(-offset * 8 // 6), (offset + len(data)) * 8 // 6
        core = re.sub(r"[+/]", r"(?:[-+/_]|%2[BFbf]|\\\\/)", encoded[start:end])
        rest = encoded[end:].rstrip("=")
        yield rf"{core}(?:{re.escape(rest)}(?:=|%3[Dd]){{0,2}})?"


def _usual_forms(text: str) -> set[str]:
    quoted = (json.dumps(text, ensure_ascii=ascii_only)[1:-1] for ascii_only in (True, False))
    data = text.encode(errors="replace")
    return {text, html.escape(text), quote(data, safe=""), quote_plus(data), *quoted}


def _fragments(form: str, text: str, cut: int) -> Iterator[Span]:
    """The parts of a value that are left beside the ellipsis at `cut`: its start, its end, or its middle."""
    after = cut + 1
    start = text.find(form[:_SHORT], max(0, cut - len(form)), cut)
    while start != -1 and not form.startswith(text[start:cut]):
        start = text.find(form[:_SHORT], start + 1, cut)
    if start != -1:
        yield start, cut
    last = text.rfind(form[-_SHORT:], after, after + len(form))
    while last != -1 and not form.endswith(text[after : last + _SHORT]):
        last = text.rfind(form[-_SHORT:], after, last + _SHORT - 1)
    if last != -1:
        yield after, last + _SHORT
    next_cut = text.find(_CUT, after, after + len(form))
    if next_cut - after >= _SHORT and text[after:next_cut] in form:
        yield after, next_cut


def _fold(text: str) -> str:
    """Lower case, with every character in its place: İ would become two, and Σ depends on its neighbours."""
    return text.replace("İ", "i").lower().replace("ς", "σ")
