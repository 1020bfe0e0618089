"""A person's use of a browser from afar: `turns` says who has it, `live_view` shows it,
with a `covering` on secrets, and `controls` works it.
"""

from surefoot.engine.features.takeover.turns import Request, Takeover, held_by_person

__all__ = ["Request", "Takeover", "held_by_person"]
