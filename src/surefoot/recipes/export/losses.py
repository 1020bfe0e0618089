"""What a test cannot carry over. These sentences go into comments, so they hold no text from the recipe."""

from collections.abc import Iterator

from surefoot.engine.observe.reading.schema import Field, parse_fields
from surefoot.recipes.export.locators import goes_by_looks
from surefoot.recipes.format import Act, Navigate, Read, RecipeStep, Target
from surefoot.recipes.variables import names_in

_AS_WRITTEN = {"date": "dates", "date-time": "dates", "boolean": "yes-or-no values"}


def losses_of(number: int, step: RecipeStep) -> list[str]:
    return [f"Step {number} is not carried over in full: {loss}." for loss in _losses(step)]


def _losses(step: RecipeStep) -> Iterator[str]:
    if isinstance(step, Navigate):
        return
    if any(isinstance(aim, Target) and goes_by_looks(aim) for aim in (step.target, getattr(step, "to", None))):
        yield "Playwright has no name for its target, so the test goes by its tag and classes, which others may share"
    if isinstance(step.target, Target) and step.target.row and step.target.twins:
        yield "its target has twins in rows that say the same, and the test will stop unless an attribute sets it apart"
    if isinstance(step, Act) and step.op in ("check", "uncheck") and getattr(step.target, "drawn", False):
        yield "its target's state is only drawn, which Playwright cannot read, so the test will stop there"
    if isinstance(step, Act) and step.op == "scroll" and names_in(step.text or ""):
        yield "its direction is a variable, and the test scrolls one screen down"
    if isinstance(step, Read) and step.query:
        yield "the test reads the whole, and not only what answers the query"
    if isinstance(step, Read) and step.fields is not None:
        kinds = sorted({_AS_WRITTEN[kind] for kind in _types(parse_fields(step.fields)[0]) if kind in _AS_WRITTEN})
        if kinds:
            yield f"the test gives {' and '.join(kinds)} as the page writes them"


def _types(field: Field) -> Iterator[str]:
    yield field.type
    for part in field.parts:
        yield from _types(part)
