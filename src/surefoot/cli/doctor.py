"""`surefoot doctor`: try what the settings ask for, and say how to mend whatever fails."""

import platform
import tempfile
from collections.abc import AsyncIterator
from importlib.metadata import version
from importlib.util import find_spec

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.signals_and_exit import run
from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.self_test import prove_input
from surefoot.engine.features.standard import standard_browser
from surefoot.errors import BrowserError, InputError, SurefootError
from surefoot.extras import how_to_add
from surefoot.settings import Settings
from surefoot.storage import home, make_folders
from surefoot.tools.status import transport

Finding = tuple[str, str, str]
"""The verdict (ok, note or FAIL), its subject, and detail or the fix."""

_EXTRAS = {"axe_playwright_python": "audit", "av": "video", "pypdfium2": "pdf", "pydantic_ai": "models"}


def doctor(*, options: Options = NO_OPTIONS) -> int:
    """Start the browser, click in it, and show the effective settings without secrets. Exits with 1 on a failure."""

    async def report() -> int:
        failed = False
        async for verdict, subject, detail in _examine(options):
            print(f"{verdict:<5}{subject}: {detail}", flush=True)
            failed |= verdict == "FAIL"
        return int(failed)

    return run(report())


async def _examine(options: Options) -> AsyncIterator[Finding]:
    yield "ok", "Surefoot", f"{version('surefoot')} on Python {platform.python_version()}, {platform.platform()}"
    try:
        settings = options.settings()
        browser = standard_browser(settings)
    except SurefootError as error:
        yield "FAIL", "Settings", error.message
        return
    async with browser:
        chosen = "".join(f"\n       {name} = {value}" for name, value in settings.shown().items())
        yield "ok", "Settings", browser.secrets.redact(f"home is {home()}{chosen or '; all are defaults'}")
        if aliases := browser.secrets.aliases:
            yield "ok", "Secrets", ", ".join(aliases)
        for finding in _files(settings):
            yield finding
        if missing := [extra for module, extra in _EXTRAS.items() if find_spec(module) is None]:
            yield (
                "note",
                "Extras",
                f"not installed for {', '.join(missing)}, which are optional. {how_to_add(*missing)}",
            )
        async for finding in _browser(browser):
            yield finding


def _files(settings: Settings) -> list[Finding]:
    absent: list[Finding] = [
        ("FAIL", "Granted file", f"{path} does not exist. Correct --allow-file.")
        for path in settings.allow_file
        if not path.exists()
    ]
    try:
        make_folders(settings.output_dir)
        tempfile.TemporaryFile(dir=settings.output_dir).close()
    except OSError as error:
        fix = f"cannot write in {settings.output_dir}: {error.strerror}. Choose another with --output-dir."
        return [("FAIL", "Output folder", fix), *absent]
    return [("ok", "Output folder", str(settings.output_dir)), *absent]


async def _browser(browser: Browser) -> AsyncIterator[Finding]:
    settings = browser.settings
    if settings.extension:
        print("     Asking the extension, which can take 35 s if it sleeps.", flush=True)
    try:
        link = await browser.connector.link()
        where = f" at {link.process.executable}" if link.process else ""
        yield "ok", "Browser", f"{link.version['product']}{where}, through {transport(settings)}"
        for note in link.process.notes if link.process else ():
            yield "note", "Browser", note
        await prove_input(browser)
        yield "ok", "Input", "a click reached a test page"
    except (BrowserError, InputError) as error:
        yield "FAIL", "Browser", error.message
    # Asked last, when our own call has started the broker and woken the extension.
    from surefoot.bridge.status import chain

    hops = await chain()
    installed, broken = hops[0].holds, "FAIL" if settings.extension else "note"
    if installed or settings.extension:
        for hop in hops:
            yield "ok" if hop.holds else broken, f"Extension, {hop.name}", hop.detail
