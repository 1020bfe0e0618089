"""Turns the engine's values into text, within a budget."""

from surefoot.engine.observe.reading import Reading
from surefoot.engine.values.results import Found, Image, Receipt, Verdict, View
from surefoot.render.events import image_text
from surefoot.render.menus import Menus
from surefoot.render.reading import render_reading
from surefoot.render.receipt import render_receipt, render_verdict
from surefoot.render.view import render_found, render_view

Shown = View | Found | Receipt | Verdict | Reading | Image


def describe(value: View | Found | Receipt | Verdict | Reading | Image, budget: int = 6000) -> str:
    """The text that a model is given for `value`, in at most `budget` UTF-8 bytes."""
    return render(value, budget, None)


def render(value: Shown, budget: int, menus: Menus | None) -> str:
    """`menus` has what the caller need not be shown again."""
    match value:
        case View():
            return render_view(value, budget, menus)
        case Found():
            return render_found(value, budget)
        case Receipt():
            return render_receipt(value, budget, menus)
        case Verdict():
            return render_verdict(value, budget)
        case Reading():
            return render_reading(value)
        case Image():
            return image_text(value)
