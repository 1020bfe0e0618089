"""A person's use of a browser from afar: `turns` says who has it, `live_view` shows it, and `controls` works it."""

from surefoot.engine.features.takeover.controls import Controls
from surefoot.engine.features.takeover.keep_off import keep_off_watch_pages
from surefoot.engine.features.takeover.live_view import LiveView, dialog_number, outage
from surefoot.engine.features.takeover.turns import Request, Takeover, held_by_person

__all__ = [
    "Controls",
    "LiveView",
    "Request",
    "Takeover",
    "dialog_number",
    "held_by_person",
    "keep_off_watch_pages",
    "outage",
]
