"""A recipe's steps as the statements of a test."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from surefoot.engine.values.keys import MODIFIERS, parse_chord, parse_modifiers
from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name
from surefoot.recipes.export.locators import Locators
from surefoot.recipes.format import Act, Expect, Navigate, Read, Recipe, RecipeStep, Target
from surefoot.recipes.variables import names_in

_POINT = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*")
_GO = {"back": "go_back", "forward": "go_forward", "reload": "reload"}
_SCREEN = 720
_FAR = 10_000_000


class Body:
    def __init__(self, recipe: Recipe, code: Dialect) -> None:
        self._recipe = recipe
        self._code = code
        self._locators = Locators(code)
        self._pages = {1: Code("page")}

    def lines(self) -> list[str]:
        code, lines = self._code, []
        # Playwright needs a dialog's answer before the action that opens it.
        answers = [self._answer(step) for step in self._recipe.steps if isinstance(step, Act) and step.op == "dialog"]
        steps = [step for step in self._recipe.steps if step.op != "dialog"]
        waits = [_needs_settling(step, following) for step, following in zip_longest(steps, steps[1:])]
        if answers:
            lines.append(code.statement(code.helper("answer_dialogs", self._pages[1], answers)))
        if any(waits):
            lines.append(code.let("settled", code.helper("watch_requests", self._pages[1])))
        for step, wait in zip(steps, waits, strict=True):
            lines += self._open(step)
            lines += self._step(self._pages[step.tab], step)
            lines += [code.do(Code("settled()"))] if wait else []
        return lines

    def _answer(self, step: Act) -> Value:
        return self._code.text(step.text) if step.accept and step.text is not None else bool(step.accept)

    def _open(self, step: RecipeStep) -> Iterator[str]:
        if step.tab not in self._pages:
            code = self._code
            if isinstance(step, Navigate) and step.url:
                opening = code.call(code.attribute(self._pages[1], "context"), "new_page")
            else:
                opening = code.helper("newest_popup", list(self._pages.values()))
            self._pages[step.tab] = Code(f"page{step.tab}")
            yield code.let(self._pages[step.tab], code.awaited(opening))

    def _step(self, page: Code, step: RecipeStep) -> Iterator[str]:
        code = self._code
        match step:
            case Navigate(go=None):
                yield code.do(code.call(page, "goto", code.text(step.url or "", url=True)))
            case Navigate():
                yield code.do(code.call(page, _GO[step.go or ""]))
            case Act():
                yield from map(code.do, self._act(page, step))
            case Expect():
                yield code.do(self._expect(page, step))
            case Read():
                if step.fields is not None or step.query or step.format not in ("markdown", "text"):
                    yield code.comment("The recipe took a part of this, or another form of it. Here it is plain text.")
                source = self._locators.of(page, step.target) if step.target else code.call(page, "locator", "body")
                yield code.output(step.output, code.call(source, "inner_text"))

    def _act(self, page: Code, step: Act) -> Iterator[Code]:
        code, text = self._code, self._code.text(step.text or "")
        is_field = step.op not in ("click", "hover", "drag", "scroll")
        target = self._locators.of(page, step.target, field=is_field) if step.target else None
        keyboard = Code(f"{page}.keyboard")
        match step.op:
            case "click" | "hover" | "drag":
                yield from self._point(page, step, target)
            case "fill":
                secret = step.secret and code.required(environment_name("SECRET", step.secret, self._recipe.secrets))
                yield code.call(target, "fill", secret or text)
            case "type":
                yield code.call(target, "press_sequentially", text) if target else code.call(keyboard, "type", text)
            case "press":
                yield code.call(target or keyboard, "press", text if names_in(step.text or "") else _chord(step))
            case "check" | "uncheck":
                yield code.call(target, step.op)
            case "select":
                yield from self._select(page, step, target)
            case "upload":
                yield code.call(target, "set_input_files", [code.text(file) for file in step.files])
            case "scroll":
                yield from self._scroll(page, step, target)
            case "wait":
                yield code.call(page, "wait_for_timeout", step.ms or 0)

    def _point(self, page: Code, step: Act, target: Code | None) -> Iterator[Code]:
        code, mouse, point = self._code, Code(f"{page}.mouse"), (step.x or 0, step.y or 0)
        held: list[Value] = [key.key for bit, key in MODIFIERS.items() if bit & parse_modifiers(step.modifiers)]
        options: dict[str, Value] = {"button": step.button} if step.button != "left" else {}
        options |= {"click_count": step.count} if step.count > 2 else {}
        click = "dblclick" if step.count == 2 else "click"
        drop = _POINT.fullmatch(step.to) if isinstance(step.to, str) else None
        if step.op == "click" and target:
            yield code.call(target, click, **options, **({"modifiers": held} if held else {}))
        elif step.op == "click":
            yield from (code.call(Code(f"{page}.keyboard"), "down", key) for key in held)
            yield code.call(mouse, click, *point, **options)
            yield from (code.call(Code(f"{page}.keyboard"), "up", key) for key in held)
        elif step.to and target and not drop:
            yield code.call(target, "drag_to", self._locators.of(page, step.to), steps=5)
        else:
            yield code.call(target, "hover") if target else code.call(mouse, "move", *point)
            if step.to:
                yield code.call(mouse, "down")
                if drop:
                    yield code.call(mouse, "move", float(drop[1]), float(drop[2]), steps=5)
                else:
                    yield code.call(self._locators.of(page, step.to), "hover")
                yield code.call(mouse, "up")

    def _select(self, page: Code, step: Act, target: Code | None) -> Iterator[Code]:
        code, aim = self._code, step.target
        options: list[Value] = [code.text(each) for each in step.options or [step.text or ""]]
        if not isinstance(aim, Target) or aim.tag in ("select", ""):
            yield code.call(target, "select_option", options if step.options else options[0])
            return
        for option in options:
            yield code.call(target, "click")
            if aim.tag == "input" and aim.role != "button":
                yield code.call(Code(f"{page}.keyboard"), "press", "ControlOrMeta+a")
                yield code.call(Code(f"{page}.keyboard"), "type", option)
            choice = code.call(self._locators.scope(page, aim), "get_by_role", "option", name=option, exact=True)
            yield code.call(choice, "click")

    def _scroll(self, page: Code, step: Act, target: Code | None) -> Iterator[Code]:
        code, mouse = self._code, Code(f"{page}.mouse")
        direction, pixels = (None, None) if names_in(step.text or "") else step.step(None, None).scrolling
        if target and not direction:
            yield code.call(target, "scroll_into_view_if_needed")
            return
        yield code.call(target, "hover") if target else code.call(mouse, "move", step.x or 800, step.y or 450)
        distance = _FAR if direction in ("top", "bottom") else pixels or _SCREEN
        distance *= -1 if direction in ("up", "top", "left") else 1
        yield code.call(mouse, "wheel", *((distance, 0) if direction in ("left", "right") else (0, distance)))

    def _expect(self, page: Code, step: Expect) -> Code:
        code, aim, written = self._code, step.target, step.value or ""
        value = code.text(written, url=step.kind == "url")
        # To Playwright, a time-out of 0 is none at all.
        patience: dict[str, Value] = {} if step.ms is None else {"timeout": max(step.ms, 1)}
        target = self._locators.of(page, aim, field=step.kind in ("value", "checked")) if aim else page

        def expect(subject: Code, matcher: str, *arguments: Value, **options: Value) -> Code:
            return code.call(code.call(None, "expect", subject), matcher, *arguments, **options, **patience)

        match step.kind:
            case "url" if "://" in written[:12]:
                whole = code.text(written.rstrip("/"), url=True)
                return expect(page, "to_have_url", code.pattern(whole, before="^", after="/?$"))
            case "url":
                return expect(page, "to_have_url", code.pattern(value))
            case "title":
                return expect(page, "to_have_title", code.pattern(value, any_case=True))
            case "text" | "no_text" if aim:
                matcher = "to_contain_text" if step.kind == "text" else "not_to_contain_text"
                return expect(target, matcher, value, ignore_case=True, use_inner_text=True)
            case "text" | "no_text" if self._has_frames(step.tab):
                return code.helper("expect_text_in_frames", page, value, step.kind == "text", *patience.values())
            case "text" | "no_text":
                shown = self._locators.visible(code.call(page, "get_by_text", value))
                if step.kind == "no_text":
                    return expect(shown, "to_have_count", 0)
                return expect(code.attribute(shown, "first"), "to_be_visible")
            case "value" if isinstance(aim, Target) and aim.tag == "select":
                return expect(code.helper("chosen_option", target, value), "to_have_count", 1)
            case "value":
                return expect(target, "to_have_value", value)
            case "count":
                return expect(target, "to_have_count", code.number(value) if names_in(written) else int(written))
        wanted: Value = code.is_true(value) if names_in(written) else written.lower() != "false"
        if step.kind == "checked":
            return expect(target, "to_be_checked", **({} if wanted is True else {"checked": wanted}))
        subject = target if isinstance(aim, Target) else code.attribute(target, "first")
        if isinstance(wanted, bool):
            return expect(subject, "to_be_visible" if wanted == (step.kind == "visible") else "to_be_hidden")
        return expect(subject, "to_be_visible" if step.kind == "visible" else "not_to_be_visible", visible=wanted)

    def _has_frames(self, tab: int) -> bool:
        aims = (getattr(step, "target", None) for step in self._recipe.steps if step.tab == tab)
        return any(isinstance(aim, Target) and aim.frame for aim in aims)


def _needs_settling(step: RecipeStep, following: RecipeStep | None) -> bool:
    """Playwright waits for the next element, but not for what an action set off. Here that would not be enough."""
    if not isinstance(step, Act) or step.op == "wait":
        return False
    if following is None or isinstance(following, Read | Navigate):
        return True
    # WebForms, which puts $ in its field names, posts the page back when a choice changes.
    return step.op in ("select", "check", "uncheck") and isinstance(step.target, Target) and "$" in step.target.field


def _chord(step: Act) -> str:
    bits, key = parse_chord(step.text or "")
    return "+".join([*(each.key for bit, each in MODIFIERS.items() if bit & bits), key.key.strip(" ") or "Space"])
