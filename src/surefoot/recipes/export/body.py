"""A recipe's steps as the statements of a test: their order, their tabs, and which are passed over."""

import json
from collections.abc import Iterator
from itertools import takewhile

from surefoot.engine.features.develop.emulating import commands
from surefoot.engine.values.conditions import changed_kinds, conditions
from surefoot.engine.values.mocks import Mock
from surefoot.recipes.export.acts import Acts
from surefoot.recipes.export.checks import Checks
from surefoot.recipes.export.dialect import Code, Dialect, Value
from surefoot.recipes.export.locators import Locators
from surefoot.recipes.export.losses import losses_of
from surefoot.recipes.format import Act, Expect, Navigate, Read, Recipe, RecipeStep
from surefoot.recipes.variables import Variable, pieces
from surefoot.settings import Settings

_GO = {"back": "go_back", "forward": "go_forward", "reload": "reload"}
_USUAL_SIZE = "1600x900"
_MEDIA = {
    "media": ("screen", {"print": "print"}),
    "color_scheme": ("light", {"dark": "dark"}),
    "reduced_motion": ("no-preference", {"reduced-motion": "reduce"}),
    "forced_colors": ("none", {"forced-colors": "active"}),
    "contrast": ("no-preference", {"more-contrast": "more"}),
}
"""Each of Playwright's options: its usual value, and what a recipe's words make of it."""


class Body:
    def __init__(self, recipe: Recipe, code: Dialect) -> None:
        self._steps = recipe.steps
        self._code = code
        self._locators = Locators(code)
        self._acts = Acts(code, self._locators)
        self._checks = Checks(code, self._locators)
        self._pages = {1: Code("page")}
        self._sizes: dict[int, str] = {}
        self._emulated: dict[int, dict[str, str]] = {}

    def lines(self) -> list[str]:
        code, page = self._code, self._pages[1]
        lines = [code.do(code.helper("watch", page))]
        # Playwright needs a dialog's answer before the action that opens it.
        if dialogs := [step for step in self._steps if isinstance(step, Act) and step.op == "dialog"]:
            answering = code.helper("answer_dialogs", page, [self._answer(step) for step in dialogs])
            optional = any(step.optional for step in dialogs)
            lines.append(code.let("answers", answering) if optional else code.statement(answering))
        sign_in = self._sign_in()
        lines += self._lines_of(range(sign_in.start))
        if sign_in:
            wanted = code.call(page, "locator", "[type=password]:visible")
            first = self._target(page, self._steps[sign_in.start])
            offered = code.helper("appears", page, code.call(wanted, "or_", first) if first else wanted)
            lines.append(code.comment("Whoever is signed in already is not offered this."))
            lines += code.when([code.awaited(offered)], self._lines_of(sign_in))
        return lines + self._lines_of(range(sign_in.stop, len(self._steps)))

    def _sign_in(self) -> range:
        """The steps, from the first action on, that are done once and give a secret."""
        start = next((index for index, step in enumerate(self._steps) if isinstance(step, Act)), 0)
        block = list(takewhile(lambda step: step.once, self._steps[start:]))
        plain = all(step.tab == 1 and not getattr(getattr(step, "target", None), "frame", ()) for step in block)
        return (
            range(start, start + len(block)) if plain and any(getattr(s, "secret", None) for s in block) else range(0)
        )

    def _answer(self, step: Act) -> Value:
        return self._code.text(step.text) if step.accept and step.text is not None else bool(step.accept)

    def _lines_of(self, indexes: range) -> list[str]:
        lines: list[str] = []
        for index in indexes:
            step = self._steps[index]
            lines += map(self._code.comment, losses_of(index + 1, step))
            lines += self._open(step)
            page = self._pages[step.tab]
            lines += map(self._code.do, self._look(page, step))
            own = list(self._step(page, index))
            needed = list(self._conditions(page, step)) if own else []
            lines += self._code.when(needed, own) if needed else own
        return lines

    def _open(self, step: RecipeStep) -> Iterator[str]:
        if step.tab not in self._pages:
            code = self._code
            if isinstance(step, Navigate) and step.url:
                opening = code.call(code.attribute(self._pages[1], "context"), "new_page")
            else:
                opening = code.helper("newest_popup", list(self._pages.values()))
            self._pages[step.tab] = Code(f"page{step.tab}")
            yield code.let(self._pages[step.tab], code.awaited(opening))

    def _look(self, page: Code, step: RecipeStep) -> Iterator[Code]:
        if step.emulate is not None:
            before, wanted = self._emulated.get(step.tab, {}), conditions(step.emulate)
            self._emulated[step.tab] = wanted
            listed = commands(Settings.model_construct(), wanted, changed_kinds(before, wanted), top=True)
            yield self._code.helper("emulate", page, [[method, json.dumps(params)] for method, params in listed])
        if step.mocks is not None:
            yield self._code.helper("mock", page, [_mock_value(each) for each in step.mocks])
        if step.size and step.size != self._sizes.get(step.tab, _USUAL_SIZE):
            self._sizes[step.tab] = step.size
            width, height = map(int, step.size.split("x"))
            yield self._code.call(page, "set_viewport_size", {"width": width, "height": height})
        if step.media is not None:
            words = step.media.split()
            options = {
                option: next((value for word, value in others.items() if word in words), usual)
                for option, (usual, others) in _MEDIA.items()
            }
            yield self._code.call(page, "emulate_media", **options)

    def _conditions(self, page: Code, step: RecipeStep) -> Iterator[Code]:
        code = self._code
        if isinstance(step, Act) and step.op != "dialog" and (step.skip_empty or step.optional):
            given = [*step.options, *step.files, *([] if step.text is None else [step.text])]
            parts = [piece for template in given for piece in pieces(template)]
            if given and all(isinstance(piece, Variable) or not piece.strip() for piece in parts):
                yield code.is_given(code.text("".join(given)))
        if step.optional and (target := self._target(page, step)):
            yield code.awaited(code.helper("appears", page, target))

    def _target(self, page: Code, step: RecipeStep) -> Code | None:
        if isinstance(step, Act):
            return self._acts.target(page, step, waiting=False)
        if isinstance(step, Navigate) or not step.target:
            return None
        return self._locators.of(page, step.target, field=getattr(step, "kind", "") in ("value", "checked"))

    def _step(self, page: Code, index: int) -> Iterator[str]:
        code, step, later = self._code, self._steps[index], self._steps[index + 1 :]
        following = later[0] if later else None
        match step:
            case Navigate(go=None):
                yield code.do(code.call(page, "goto", code.text(step.url or "", url=True)))
            case Navigate():
                yield code.do(code.call(page, _GO[step.go or ""]))
            case Act(op="dialog"):
                if step.optional:
                    left = sum(each.op == "dialog" for each in later)
                    yield code.statement(code.helper("keep_last", Code("answers"), left))
                return
            case Act():
                yield from map(code.do, self._acts.calls(page, step, following))
            case Expect():
                yield from self._checks.expect(page, step, later)
            case Read():
                yield self._checks.read(page, step)
        if isinstance(step, Act) and step.answer in ("write", "redirect"):
            yield code.do(code.helper("written", page))
        elif _needs_settling(step, following):
            yield code.do(code.helper("settled", page))


def _mock_value(mock: Mock) -> Value:
    value: dict[str, Value] = {
        "url": mock.pattern,
        "method": mock.method or "",
        "ms": mock.ms,
        "times": mock.times or -1,
    }
    if mock.answers:
        return {**value, "status": mock.status or 200, "body": mock.body or ""}
    return {**value, "abort": mock.abort}


def _needs_settling(step: RecipeStep, following: RecipeStep | None) -> bool:
    """Playwright waits for the next element, but one that is about to be redrawn would do for it."""
    return isinstance(step, Navigate | Act) and not (step.op == "fill" and following and following.op == "fill")
