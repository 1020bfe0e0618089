"""What each op does. To add one, name it in `steps.Op` and give it a function here."""

from collections.abc import Awaitable, Callable

from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.ops import drag, fill, keys, mouse, select, upload, wait
from surefoot.engine.values.steps import Op

OPS: dict[Op, Callable[[Attempt], Awaitable[None]]] = {
    "click": mouse.click,
    "hover": mouse.hover,
    "check": mouse.tick,
    "uncheck": mouse.tick,
    "scroll": mouse.scroll,
    "drag": drag.drag,
    "fill": fill.fill,
    "type": keys.type_text,
    "press": keys.press,
    "select": select.select,
    "upload": upload.upload,
    "dialog": wait.answer_dialog,
    "wait": wait.wait,
}
