"""What each op does. `values/ops.py` defines them."""

from collections.abc import Awaitable, Callable

from surefoot.engine.act.attempt import Attempt
from surefoot.engine.act.ops import drag, fill, keys, mouse, select, upload, wait

PERFORMERS: dict[str, Callable[[Attempt], Awaitable[None]]] = {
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
