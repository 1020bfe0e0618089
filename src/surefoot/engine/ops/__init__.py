"""What each op does. To add one, name it in `steps.Op` and give it a function here."""

from collections.abc import Awaitable, Callable

from surefoot.engine.ops import choosing, dragging, filling, keying, pointing, uploading, waiting
from surefoot.engine.ops.attempt import Attempt
from surefoot.engine.steps import Op

OPS: dict[Op, Callable[[Attempt], Awaitable[None]]] = {
    "click": pointing.click,
    "hover": pointing.hover,
    "check": pointing.tick,
    "uncheck": pointing.tick,
    "scroll": pointing.scroll,
    "drag": dragging.drag,
    "fill": filling.fill,
    "type": keying.type_text,
    "press": keying.press,
    "select": choosing.select,
    "upload": uploading.upload,
    "dialog": waiting.answer_dialog,
    "wait": waiting.wait,
}

__all__ = ["OPS", "Attempt"]
