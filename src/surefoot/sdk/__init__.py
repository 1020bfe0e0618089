"""The objects that programs hold. Each is a thin face of the engine's, and offers only what the docs list."""

from surefoot.sdk.functions import launch, load_state, run_script, save_pdf, save_state
from surefoot.sdk.objects import (
    Browser,
    Session,
    Tab,
    browser_for,
    engine_browser,
    engine_session,
    engine_tab,
    public_tab,
)

__all__ = [
    "Browser",
    "Session",
    "Tab",
    "browser_for",
    "engine_browser",
    "engine_session",
    "engine_tab",
    "launch",
    "load_state",
    "public_tab",
    "run_script",
    "save_pdf",
    "save_state",
]
