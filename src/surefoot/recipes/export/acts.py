"""The calls that do an action."""

import re
from collections.abc import Iterator

from surefoot.engine.values.keys import MOD, MODIFIERS, parse_chord, parse_modifiers
from surefoot.engine.values.steps import Step
from surefoot.recipes.export.dialect import Code, Dialect, Value, environment_name
from surefoot.recipes.export.locators import Locators
from surefoot.recipes.format import Act, RecipeStep, Target
from surefoot.recipes.variables import names_in, pieces

_POINT = re.compile(r"\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*")
_DATE_OR_CODE = re.compile(r"(\w+, )?\w+\W{1,2}\w+\W{1,2}\d+([ T]\d\d?:.*)?|\d\d?:\d\d.{0,6}|(?=.*\d)[\dA-Z -]{4,9}")
"""What may go into a picker, or into a box for each character."""
_SCREEN = 720
_FAR = 10_000_000


class Acts:
    def __init__(self, code: Dialect, locators: Locators) -> None:
        self._code = code
        self._locators = locators

    def calls(self, page: Code, step: Act, following: RecipeStep | None) -> Iterator[Code]:
        code, text, target = self._code, self._code.text(step.text or ""), self.target(page, step, waiting=True)
        keyboard = Code(f"{page}.keyboard")
        match step.op:
            case "click" | "hover" | "drag":
                yield from self._point(page, step, target)
            case "type":
                if target:  # Playwright would leave the caret at the start.
                    yield code.call(target, "press", "ControlOrMeta+End")
                yield code.call(keyboard, "type", text)
            case "press":
                yield code.call(target or keyboard, "press", self._chord(step))
            case "scroll":
                yield from self._scroll(page, step, target)
            case "wait":
                yield code.call(page, "wait_for_timeout", step.ms or 0)
            case _:
                assert target
                yield self._set(step, target, following)

    def target(self, page: Code, step: Act, *, waiting: bool) -> Code | None:
        field = step.op not in ("click", "hover", "drag", "scroll")
        if step.role or step.row or step.within:
            return self._locators.narrowed(page, step, field=field)
        if not step.target:
            return None
        return (self._locators.one if waiting else self._locators.of)(page, step.target, field=field)

    def _set(self, step: Act, target: Code, following: RecipeStep | None) -> Code:
        code, aim, text = self._code, step.target, self._code.text(step.text or "")
        match step.op:
            case "fill" if step.secret:
                return code.call(
                    target, "fill", code.required(environment_name("SECRET", step.secret, code.recipe.secrets))
                )
            case "fill" if self._is_plain(step):
                return code.call(target, "fill", text)
            case "fill":
                return code.helper("enter", target, text, *([True] if _needs_focus(following) else []))
            case "select":
                return code.helper("choose", target, [code.text(each) for each in step.options] or [text])
            case "upload":
                files: list[Value] = [code.text(file) for file in step.files]
                if isinstance(aim, Target) and aim.tag not in ("", "input", "label"):
                    return code.helper("upload", target, files)
                return code.call(target, "set_input_files", files)
        return code.helper("tick", target, step.op == "check")

    def _is_plain(self, step: Act) -> bool:
        """Whether Playwright's own fill will do."""
        aim, defaults = step.target, self._code.recipe.variables
        if not (isinstance(aim, Target) and aim.role in ("textbox", "searchbox")):
            return False
        if aim.tag == "textarea":  # That of a code editor is no field of a form.
            return bool(aim.field or aim.label)
        usual = "".join(
            each if isinstance(each, str) else defaults.get(each.name) or "" for each in pieces(step.text or "")
        )
        return aim.tag in ("", "input") and not _DATE_OR_CODE.fullmatch(usual)

    def _chord(self, step: Act) -> Code:
        if names_in(step.text or ""):
            return self._code.text("+".join([*_held(step), step.text or ""]))
        bits, key = parse_chord(step.text or "")
        return self._code.string("+".join([*_held(step, bits), key.key.strip(" ") or "Space"]))

    def _point(self, page: Code, step: Act, target: Code | None) -> Iterator[Code]:
        code, mouse, point = self._code, Code(f"{page}.mouse"), (step.x or 0, step.y or 0)
        held: list[Value] = [*_held(step)]
        options: dict[str, Value] = {"button": step.button} if step.button != "left" else {}
        options |= {"click_count": step.count} if step.count > 2 else {}
        click = "dblclick" if step.count == 2 else "click"
        drop = _POINT.fullmatch(step.to) if isinstance(step.to, str) else None
        if step.op == "click" and target:
            if isinstance(step.target, Target) and step.target.type in ("checkbox", "radio"):
                target = code.resolved(code.helper("surface", target))
            yield code.call(target, click, **options, **({"modifiers": held} if held else {}))
        elif step.op == "click":
            yield from (code.call(Code(f"{page}.keyboard"), "down", key) for key in held)
            yield code.call(mouse, click, *point, **options)
            yield from (code.call(Code(f"{page}.keyboard"), "up", key) for key in held)
        elif step.to and target and not drop:
            yield code.call(target, "drag_to", self._locators.one(page, step.to), steps=5)
        else:
            yield code.call(target, "hover") if target else code.call(mouse, "move", *point)
            if step.to:
                yield code.call(mouse, "down")
                if drop:
                    yield code.call(mouse, "move", float(drop[1]), float(drop[2]), steps=5)
                else:
                    yield code.call(self._locators.one(page, step.to), "hover")
                yield code.call(mouse, "up")

    def _scroll(self, page: Code, step: Act, target: Code | None) -> Iterator[Code]:
        code, mouse = self._code, Code(f"{page}.mouse")
        direction, pixels = (
            ("down", None) if names_in(step.text or "") else Step.parse({"op": "scroll", "text": step.text}).scrolling
        )
        if target and not direction:
            yield code.call(target, "scroll_into_view_if_needed")
            return
        yield code.call(target, "hover") if target else code.call(mouse, "move", step.x or 800, step.y or 450)
        distance = _FAR if direction in ("top", "bottom") else pixels or _SCREEN
        distance *= -1 if direction in ("up", "top", "left") else 1
        yield code.call(mouse, "wheel", *((distance, 0) if direction in ("left", "right") else (0, distance)))


def _held(step: Act, more: int = 0) -> list[str]:
    names = {MOD: "ControlOrMeta"} | {bit: key.key for bit, key in MODIFIERS.items()}
    return [name for bit, name in names.items() if bit & (parse_modifiers(step.modifiers) | more)]


def _needs_focus(following: RecipeStep | None) -> bool:
    """Whether a step goes on in the field that was just filled: with a key, or a click on what it suggests."""
    if not isinstance(following, Act):
        return False
    role = following.target.role if isinstance(following.target, Target) else following.role or "text"
    return following.op in ("press", "type", "wait") or (
        following.op == "click" and role in ("option", "menuitem", "text", "link")
    )
