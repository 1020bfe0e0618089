"""What a run itself made or changed, such as a new record's number, and how a recipe does without it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from surefoot.cdp.connection import Json
from surefoot.engine.values.journal import Entry
from surefoot.recipes.learning import TOKEN
from surefoot.recipes.recording.parameters import OF_ONE_RECORD, Parameters
from surefoot.recipes.variables import Variable, literal, pieces

_NUMBER = r"(?<![\w.,:])\d+(?![\w%]|[.,:]\d)"
_MADE = re.compile(rf"(?<![\w-]){TOKEN}|{_NUMBER}")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_MOMENT = re.compile(
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d\d? {_MONTH},? \d{{4}}|{_MONTH} \d\d?,? \d{{4}}"
    r"|\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?",
    re.IGNORECASE,
)
_A_SUM = re.compile(r"(?:total|sum|result|price|amount|balance|answer|is|=|[$€£¥])\W{0,3}$", re.IGNORECASE)
_TELLS_OF_MAKING = re.compile(
    r"creat|added|saved|placed|submitted|booked|ordered|received|regist|confirm|success|thank|\bnew\b|\byour\b",
    re.IGNORECASE,
)
_TOKEN_FIELD = re.compile(rf"([?&;][\w-]+=)({TOKEN})")


@dataclass
class _Made:
    name: str
    source: Json
    """The check that would learn it, with its value still plain."""
    place: int
    """How many steps stand before that check."""
    learned: bool = False


class GeneratedValues:
    """Follows a journal while its steps are written, and puts variables in place of what the run made."""

    def __init__(self, parameters: Parameters, taken: set[str], steps: list[Json], notes: list[str]) -> None:
        self._parameters = parameters
        self._names = taken
        self._steps = steps
        self._notes = notes
        self._given: set[str] = set()
        """What was there before, or came from the caller."""
        self._made: dict[str, _Made] = {}
        self._wrote = False

    def loosen(self, step: Json, entry: Entry) -> None:
        """Call this before the step is added. It may add a check further up, to learn what the step needs."""
        for key in ("target", "to"):
            if isinstance(step.get(key), dict):
                self._loosen_target(step[key])
            elif step.get(key):
                step[key] = self._with_made(step[key], telling_only=True)
        if step.get("url"):
            step["url"] = self._with_made(step["url"], skip=len(_origin_of(step["url"])))
        if step["op"] in ("fill", "type") and step.get("text"):
            step["text"] = self._with_made(step["text"], telling_only=True)
        if step["op"] == "expect" and step["kind"] in ("url", "title", "text") and step["value"]:
            self._loosen_check(step)
        elif step["op"] != "expect":
            self._given |= {value for text in _given_in(entry) for value in _values_in(text)} - self._made.keys()

    def follow(self, entry: Entry, tab: int) -> None:
        """Call this after the entry's step was added."""
        effect = entry.effect
        if not effect or not any(write.fate in ("accepted", "mocked") for write in effect.writes):
            return
        self._wrote = True
        landed = urlsplit(effect.url)
        sources = [("url", landed.path), *(("url", part) for part in landed.query.split("&"))] * (
            effect.url != entry.url
        )
        for kind, text in [*sources, *(("text", each) for each in _announcements(entry, effect.said))]:
            for value in _MADE.findall(text):
                if value not in self._given and value not in self._made:
                    check = {"op": "expect", "kind": kind, "value": _around(text, value, kind), "tab": tab}
                    self._made[value] = _Made("", check, len(self._steps))

    def _loosen_target(self, target: Json) -> None:
        before = target.get("name"), tuple(target.get("row", ()))
        for key in ("name", "section"):
            if key in target:
                target[key] = self._with_made(target[key], telling_only=not self._holds_made(target.get("href", "")))
        if "row" in target:
            target["row"] = [self._with_made(text) for text in target["row"]]
            target["columns"] = [(column, self._with_made(text)) for column, text in target.get("columns", ())]
        renamed = (target.get("name"), tuple(target.get("row", ()))) != before
        for key in (*OF_ONE_RECORD, "field", "test_id", "before", "after"):
            if key != "css" and (renamed or (isinstance(target.get(key), str) and self._holds_made(target[key]))):
                target.pop(key, None)
        if "css" in target:
            target["css"] = self._with_made(target["css"], telling_only=True)
        if _TOKEN_FIELD.search(target.get("href", "")):
            target["href"] = re.split(r"[?;]", target["href"])[0]

    def _holds_made(self, text: str) -> bool:
        return not self._made.keys().isdisjoint(re.findall(rf"{TOKEN}|\d+", text))

    def _with_made(self, template: str, *, telling_only: bool = False, skip: int = 0) -> str:
        """A short number turns up in too many places to be followed into them, unless it is marked as one's own."""

        def swap(found: re.Match[str]) -> str:
            made, marked = self._made.get(found[0]), found.string[: found.start()].endswith(("#", "-"))
            if made is None or (telling_only and len(found[0]) < 3 and not marked):
                return found[0]
            return "{{" + self._learned(found[0], made) + "}}"

        return template[:skip] + _in_plain_parts(template[skip:], _MADE, swap)

    def _learned(self, value: str, made: _Made) -> str:
        if not made.learned:
            made.name, made.learned = self._fresh(value), True
            source = made.source
            parts = re.split(rf"(?<!\w){re.escape(value)}(?!\w)", source["value"], maxsplit=1)
            written = self._parameters.url if source["kind"] == "url" else self._parameters.shown
            check = source | {
                "value": ("{{" + made.name + "}}").join(map(written, parts)),
                "learns": {made.name: value},
            }
            self._steps.insert(made.place, check)
            for other in self._made.values():
                other.place += other is not made and other.place >= made.place
            self._notes.append(f"{value[:20]} was made by the run, so each replay learns its own as {made.name}.")
        return made.name

    def _loosen_check(self, step: Json) -> None:
        learns: dict[str, str] = {}

        def any_like(found: re.Match[str], *, moment: bool = False) -> str:
            value, made = found[0], self._made.get(found[0])
            if made and made.learned:
                return "{{" + made.name + "}}"
            token = re.fullmatch(TOKEN, value) and (made or step["kind"] == "url")
            now = moment and (":" in value or _is_today(value)) and not set(_values_in(value)) <= self._given
            number = (
                not moment and value.isdecimal() and self._wrote and not _A_SUM.search(found.string[: found.start()])
            )
            if not (token or now or (number and value not in self._given)):
                return value
            name = self._fresh(value)
            learns[name] = value
            if made:
                made.name, made.learned = name, True
            return "{{" + name + "}}"

        skip = len(_origin_of(step["value"])) if step["kind"] == "url" else 0
        value = _in_plain_parts(step["value"][skip:], _MOMENT, lambda found: any_like(found, moment=True))
        value = _in_plain_parts(value, re.compile(rf"(?i:{_MOMENT.pattern})|{_MADE.pattern}"), any_like)
        if learns and not re.search(r"[^\W\d]|/", re.sub(r"\{\{\w+\}\}", "", value)):
            for made in self._made.values():
                made.learned &= made.name not in learns
            self._notes.append(f"The check for {step['value'][:40]!r} pins what may differ next time.")
            return  # With nothing else to look for, it would always pass.
        step["value"] = value if learns else step["value"][:skip] + value
        if learns:
            step["learns"] = learns
            examples = ", ".join(each[:20] for each in learns.values())
            self._notes.append(f"A check takes anything like {examples}, which may differ next time.")

    def _fresh(self, value: str) -> str:
        stem = "number" if value.isdecimal() else "_token" if re.fullmatch(TOKEN, value) else "_time"
        name = next(name for count in range(1, 9999) if (name := stem + str(count) * (count > 1)) not in self._names)
        self._names.add(name)
        return name


def _announcements(entry: Entry, said: Sequence[str]) -> Sequence[str]:
    """A list that is filtered or paged by a POST is full of numbers that the run did not make."""
    if entry.step and entry.step.op not in ("click", "press", "dialog", "upload"):
        return ()
    numbers = {value for text in said for value in _MADE.findall(text)}
    return said if len(numbers) == 1 else [text for text in said if _TELLS_OF_MAKING.search(text)]


def has_token(url: str) -> bool:
    return _TOKEN_FIELD.search(url) is not None


def _in_plain_parts(template: str, pattern: re.Pattern[str], swap: Callable[[re.Match[str]], str]) -> str:
    return "".join(
        "{{" + piece.name + "}}" if isinstance(piece, Variable) else pattern.sub(swap, literal(piece))
        for piece in pieces(template)
    )


def _origin_of(url: str) -> str:
    return str(re.findall(r"\w+://[^/?#]*|", url)[0])


def _around(text: str, value: str, kind: str) -> str:
    """A value with what leads up to it, but no other number."""
    found = re.search(rf"\D{{0,40}}(?<!\w){re.escape(value)}(?!\w){'' if kind == 'url' else '[^0-9]{0,30}'}", text)
    return found[0].strip() if found else value


def _given_in(entry: Entry) -> Iterator[str]:
    for url in (entry.url, entry.arguments.get("url") or ""):
        yield url.removeprefix(_origin_of(url))
    if entry.step:
        yield from (entry.step.text or "", *entry.step.options)
    if entry.target:
        yield from (entry.target.get("name", ""), *entry.target.get("row", ()))


def _values_in(text: str) -> Sequence[str]:
    return [*re.findall(r"\d+", text), *re.findall(TOKEN, text)]


def _is_today(text: str) -> bool:
    today, numbers = date.today(), {int(each) for each in re.findall(r"\d+", text)}
    return today.day in numbers and bool({today.year, today.year % 100} & numbers)
