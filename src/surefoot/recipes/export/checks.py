"""The statements that check a page, learn from it or read it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from surefoot.engine.observe.reading.schema import parse_fields
from surefoot.engine.values.numbers import NOT_BETWEEN_DIGITS
from surefoot.recipes.export.dialect import Code, Dialect, Value
from surefoot.recipes.export.locators import FIELDS, Locators
from surefoot.recipes.format import Expect, Read, RecipeStep, Target, variables_of
from surefoot.recipes.learning import edge_of, shape_of
from surefoot.recipes.variables import Variable, names_in, pieces


class Checks:
    def __init__(self, code: Dialect, locators: Locators) -> None:
        self._code = code
        self._locators = locators

    def expect(self, page: Code, step: Expect, later: Sequence[RecipeStep]) -> Iterator[str]:
        code = self._code
        if not step.learns:
            yield code.do(self._assertion(page, step))
            return
        names, pattern = self._pattern(step)
        alone = any(name in step.learns for each in later for name in variables_of(each))
        patience = [] if step.ms is None else [step.ms]
        learning = code.helper("learn", self._source(page, step), step.kind, pattern, alone, *patience)
        yield code.assign(names, code.awaited(learning))
        yield from (code.output(name, code.variable(name)) for name in names if not name.startswith("_"))

    def read(self, page: Code, step: Read) -> str:
        code, source = self._code, self._source(page, step)
        if step.fields is not None:
            plan = asdict(parse_fields(step.fields)[0], dict_factory=lambda pairs: {k: v for k, v in pairs if v})
            reading = code.helper("read_fields", source, json.dumps(plan, ensure_ascii=False))
        elif step.format in ("tables", "links"):
            reading = code.helper(f"read_{step.format}", source)
        else:
            reading = code.call(source, "inner_html" if step.format == "html" else "inner_text")
        return code.output(step.output, code.awaited(reading))

    def _source(self, page: Code, step: Expect | Read) -> Code:
        return self._locators.one(page, step.target) if step.target else self._code.call(page, "locator", "body")

    def _pattern(self, step: Expect) -> tuple[list[str], Code]:
        """The variables that it learns, and a pattern with a group for each."""
        code = self._code
        names: list[str] = []
        parts: list[Value] = [edge_of(step)]
        for piece in pieces(step.value or ""):
            if not isinstance(piece, Variable):
                parts.append(r"\s*".join(map(re.escape, re.split(r"\s+", piece))))
            elif piece.name in names:
                parts.append(f"(?:\\{names.index(piece.name) + 1})")
            elif piece.name in step.learns:
                names.append(piece.name)
                parts.append(rf"(?<!\d)({shape_of(step.learns[piece.name])})")
            else:
                value = code.variable(piece.name)
                parts.append(
                    code.helper("spaced", code.encoded(value, in_query=False) if step.kind == "url" else value)
                )
        return names, code.joined([*parts, NOT_BETWEEN_DIGITS])

    def _assertion(self, page: Code, step: Expect) -> Code:
        code, aim, written = self._code, step.target, step.value or ""
        value = code.text(written, url=step.kind == "url")
        # To Playwright, a time-out of 0 is none at all.
        patience: dict[str, Value] = {} if step.ms is None else {"timeout": max(step.ms, 1)}
        find = self._locators.of if step.kind in ("visible", "hidden", "count") else self._locators.one
        target = find(page, aim, field=step.kind in ("value", "checked")) if aim else page

        def expect(subject: Code, matcher: str, *arguments: Value, **options: Value) -> Code:
            return code.call(code.call(None, "expect", subject), matcher, *arguments, **options, **patience)

        match step.kind:
            case "url" if "://" in written[:12]:
                whole = code.text(written.rstrip("/"), url=True)
                return expect(page, "to_have_url", code.pattern(whole, before="^", after="/?$"))
            case "url":
                part = code.pattern(value, before=NOT_BETWEEN_DIGITS, after=NOT_BETWEEN_DIGITS)
                return expect(page, "to_have_url", part)
            case "title":
                return code.helper("expect_title", page, value, *patience.values())
            case "text" | "no_text":
                helper = "expect_text_in" if aim else "expect_text"
                return code.helper(helper, target, value, step.kind == "text", *patience.values())
            case "value" if isinstance(aim, Target) and aim.tag == "select":
                return expect(code.helper("chosen_option", target, value), "to_have_count", 1)
            case "value" if isinstance(aim, Target) and aim.tag not in ("", *FIELDS):
                if aim.role in ("slider", "spinbutton"):
                    return expect(target, "to_have_attribute", "aria-valuenow", value)
                return expect(target, "to_contain_text", value, ignore_case=True)
            case "value":
                return expect(target, "to_have_value", value)
            case "count":
                return expect(target, "to_have_count", code.number(value) if names_in(written) else int(written))
        wanted: Value = code.is_true(value) if names_in(written) else written.lower() != "false"
        if step.kind == "checked":
            return expect(target, "to_be_checked", **({} if wanted is True else {"checked": wanted}))
        subject = code.attribute(self._locators.visible(target), "first")
        if isinstance(wanted, bool):
            return expect(subject, "to_be_visible" if wanted == (step.kind == "visible") else "to_be_hidden")
        return expect(subject, "to_be_visible" if step.kind == "visible" else "not_to_be_visible", visible=wanted)
