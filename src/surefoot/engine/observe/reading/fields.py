"""Typed extraction: values that fit a schema, each citing the element and the text that it came from."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any

from surefoot.engine.observe.reading import values
from surefoot.engine.observe.reading.paging import quoted, shorten
from surefoot.engine.observe.reading.schema import Field, parse_fields
from surefoot.engine.observe.reading.source import Source
from surefoot.engine.values.reading import Citation
from surefoot.errors import InputError, PolicyError

Path = tuple[str | int, ...]
Hit = dict[str, Any]

_ABSENT: Any = object()
_BLANKS = frozenset({"", "-", "–", "—", "n/a"})


@dataclass
class Extraction:
    data: Any = None
    citations: list[Citation] = field(default_factory=list)
    missing: list[Path] = field(default_factory=list)
    """Optional fields that the page has no value for."""
    undrawn_rows: int = 0


async def extract(source: Source, fields: Any) -> Extraction:
    """Follow `fields` in the source, or else in the first of its frames that has any of them."""
    plan, schema = parse_fields(fields)
    sources = [source]
    for each in sources:
        page = await each.region.read_fields(asdict(plan), list(plan.selectors()))
        if "invalid" in page:
            raise InputError("bad_fields", f"Cannot use fields: {page['invalid']!r} is not a CSS selector.")
        builder = _Builder(each, page["language"], plan, page["found"])
        if builder.columns or (plan.kind == "list" and not plan.parts[0].css and page["found"] == [[]]):
            builder.result.data = builder.build(plan, page["found"], ())
            builder.result.undrawn_rows = page["undrawn"]
            _validate(builder.result.data, schema)
            return builder.result
        sources += [frame for index in page["frames"] if (frame := await each.frame(index))]
    raise InputError(
        "field_missing",
        "None of the fields was found. Give each a target: its label, its column's header, or css=SELECTOR. "
        'A list that is no table needs a target that matches each item. Format "html" shows the markup.',
    )


def path_name(path: Path) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).lstrip(".") or "the result"


class _Builder:
    """Turns the candidates that the page reported into values."""

    def __init__(self, source: Source, language: str, plan: Field, found: list[Any]) -> None:
        self.result = Extraction()
        self.columns: dict[Field, list[str]] = defaultdict(list)
        self._source = source
        self._language = language
        self._gather(plan, found)
        # "1,234" and "01/02/2024" are plain once another value of the same field shows how the page writes them.
        self._marks = {each: each.decimal or values.decimal_mark(texts) for each, texts in self.columns.items()}
        self._orders = {each: each.order or values.date_order(texts) for each, texts in self.columns.items()}

    def build(self, plan: Field, found: list[Any], path: Path) -> Any:
        if plan.kind == "value":
            return self._value(plan, found, path)
        if len(found) > 1:
            what = "tables have these columns" if plan.kind == "list" else "elements match its target"
            message = f"{path_name(path)} is ambiguous: {len(found)} {what}. Pass a target that holds only one."
            raise InputError("field_ambiguous", message, path=path)
        if not found:
            return _ABSENT
        if plan.kind == "list":
            items: list[Any] = []
            for each in found[0]:
                if (item := self.build(plan.parts[0], [each], (*path, len(items)))) is not _ABSENT:
                    items.append(item)
            return items
        record = {}
        for part, candidates in zip(plan.parts, found[0], strict=True):
            place = (*path, part.name)
            if (value := self.build(part, candidates, place)) is not _ABSENT:
                record[part.name] = value
            elif part.required and not part.nullable:
                where = f"css={part.css}" if part.css else f'a label or column "{part.label}"'
                message = f"{path_name(place)} is required, but {where} gives no value. Give it another target."
                raise InputError("field_missing", message, path=place)
            else:
                self.result.missing.append(place)
                if part.nullable:
                    record[part.name] = None
        return record

    def _gather(self, plan: Field, found: list[Any]) -> None:
        for each in found:
            if plan.kind == "value":
                self.columns[plan].append(each["text"])
            elif plan.kind == "list":
                self._gather(plan.parts[0], each)
            else:
                for part, candidates in zip(plan.parts, each, strict=True):
                    self._gather(part, candidates)

    def _value(self, plan: Field, hits: list[Hit], path: Path) -> Any:
        if any(hit.get("concealed") or self._source.redact(hit["text"]) != hit["text"] for hit in hits):
            message = f"{path_name(path)} is a password, a hidden field or a secret, and is never read. Leave it out."
            raise PolicyError("field_secret", message, path=path)
        blanks = {""} if plan.type == "string" else _BLANKS
        hits = [hit for hit in hits if hit["text"].strip().lower() not in blanks]
        if not hits:
            return _ABSENT
        if len({hit["text"] for hit in hits}) > 1:
            listed = ", ".join(self._cite(hit) for hit in hits[:5])
            message = f"{path_name(path)} is ambiguous: {len(hits)} places match ({listed}). Narrow its target."
            raise InputError("field_ambiguous", message, path=path)
        try:
            value = self._parse(plan, hits[0])
        except values.Unreadable as error:
            code = "field_ambiguous" if isinstance(error, values.Ambiguous) else "field_unreadable"
            raise InputError(code, f"{path_name(path)}: {self._cite(hits[0])} {error}.", path=path) from None
        self.result.citations.append(Citation(path, self._source.ref(hits[0]["id"]), hits[0]["text"]))
        return value

    def _parse(self, plan: Field, hit: Hit) -> Any:
        text: str = hit["text"]
        if plan.type == "boolean":
            return hit["checked"] if "checked" in hit else values.parse_boolean(text)
        if plan.type in ("date", "date-time"):
            parse = values.parse_date if plan.type == "date" else values.parse_datetime
            return parse(hit.get("datetime") or text, self._orders[plan], self._language)
        if plan.type == "string":
            return text
        number = values.parse_number(text, self._marks[plan], self._language)
        if plan.type == "integer" and not isinstance(number, int):
            raise values.Unreadable('is not a whole number; use type "number"')
        return number

    def _cite(self, hit: Hit) -> str:
        text = quoted(shorten(hit["text"], 60)).replace('"', "'")
        return f'"{text}" at {self._source.ref(hit["id"])}'


def _validate(data: Any, schema: dict[str, Any]) -> None:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With a registry of its own, the validator never fetches a schema's remote references.
    validator = jsonschema.Draft202012Validator(schema, registry=Registry())
    try:
        error = jsonschema.exceptions.best_match(validator.iter_errors(data))
    except Unresolvable as problem:
        raise InputError("bad_fields", f'Cannot use fields: "$ref" {problem.ref} is not in the schema.') from None
    if error:
        path = tuple(error.absolute_path)
        message = f"{path_name(path)} does not fit the schema: {quoted(shorten(error.message, 200))}."
        raise InputError("field_invalid", message, path=path)
