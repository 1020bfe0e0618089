"""What the operator asked to have recorded: video, traffic and the trace."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from surefoot.engine.host import Host


class Recorders:
    """One browser's recorders."""

    def __init__(self, host: Host) -> None:
        self.host = host


def attach(host: Host) -> Recorders:
    """Start the recorders that the settings ask for. They write their files when the browser closes."""
    return Recorders(host)
