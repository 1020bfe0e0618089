"""A browser for AI agents.

    async with surefoot.launch() as browser:
        tab = await browser.open("https://shop.example")
        receipt = await tab.act(fill("Email", "ada@example.com"), click("Place order"), expect=[text("Thank you")])

The names in `__all__` are the public surface. Each is imported when first used, so that commands start quickly.
"""

TYPE_CHECKING = False  # Importing `typing` would cost every shell command a few milliseconds.
if TYPE_CHECKING:
    from surefoot.engine.values.builders import (
        check,
        checked,
        click,
        count,
        dialog,
        drag,
        fill,
        hidden,
        hover,
        no_text,
        press,
        scroll,
        select,
        text,
        title,
        type_text,
        uncheck,
        upload,
        url,
        value,
        visible,
        wait,
    )
    from surefoot.engine.values.reading import Reading
    from surefoot.engine.values.results import (
        CheckResult,
        Control,
        Event,
        Found,
        Image,
        Receipt,
        StepResult,
        Verdict,
        View,
    )
    from surefoot.engine.values.steps import Check, Step
    from surefoot.engine.values.writes import Request
    from surefoot.errors import BrowserError, InputError, ModelError, PolicyError, SurefootError
    from surefoot.render import describe
    from surefoot.sdk import Browser, Session, Tab, launch, load_state, run_script, save_pdf, save_state

_HOMES = (
    "errors",
    "engine.values.builders",
    "engine.values.results",
    "engine.values.writes",
    "engine.values.reading",
    "render",
    "sdk",
)
"""The modules that hold the exports, lightest first."""

__all__ = [
    "Browser",
    "BrowserError",
    "Check",
    "CheckResult",
    "Control",
    "Event",
    "Found",
    "Image",
    "InputError",
    "ModelError",
    "PolicyError",
    "Reading",
    "Receipt",
    "Request",
    "Session",
    "Step",
    "StepResult",
    "SurefootError",
    "Tab",
    "Verdict",
    "View",
    "check",
    "checked",
    "click",
    "count",
    "describe",
    "dialog",
    "drag",
    "fill",
    "hidden",
    "hover",
    "launch",
    "load_state",
    "no_text",
    "press",
    "run_script",
    "save_pdf",
    "save_state",
    "scroll",
    "select",
    "text",
    "title",
    "type_text",
    "uncheck",
    "upload",
    "url",
    "value",
    "visible",
    "wait",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home in _HOMES if name in __all__ else ():
            if export := getattr(import_module(f"surefoot.{home}"), name, None):
                globals()[name] = export
                return export
        raise AttributeError(f"module 'surefoot' has no attribute {name!r}")
