"""What is running, under which limits, and how far the way to the person's browser holds."""

from surefoot.develop.actions import look_lines
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.recovery import RESTED
from surefoot.engine.features.approvals import Approvals
from surefoot.settings import Settings
from surefoot.tools.workspace import Workspace


async def status(workspace: Workspace) -> list[str]:
    """One fact a line. Starts nothing."""
    browser = workspace.browser
    link, settings = browser.connector.current, browser.settings
    lines = [f"Browser: {_browser(browser)}", f"Transport: {transport(settings)}"]
    lines += [f"Note: {note}" for note in (link.process.notes if link and link.process else ())]
    if settings.extension:
        from surefoot.bridge.status import chain

        lines += [f"Link {name}: {'ok' if holds else 'down'}. {detail}" for name, holds, detail in await chain()]
    tabs, sessions = len(browser.tabs), len(browser.sessions)
    lines.append(f"Open: {tabs} of {settings.max_tabs} tabs, {sessions} of {settings.max_sessions} sessions")
    lines += [line for tab in browser.tabs for line in look_lines(browser, tab)]
    lines += _approvals(browser.feature(Approvals))
    return [browser.secrets.redact(line) for line in [*lines, *_limits(browser)]]


def transport(settings: Settings) -> str:
    if settings.extension:
        return "the extension, in the person's own browser"
    if settings.cdp:
        return f"a debugging port ({settings.shown()['cdp']})"
    profile = f"the profile {settings.profile}" if settings.profile else "a temporary profile"
    return f"a pipe to our own browser, with {profile}"


def _browser(browser: Browser) -> str:
    link = browser.connector.current
    if browser.connector.activity or link is None:
        return browser.connector.activity or "not started"
    if not link.alive:
        return f"{'closed while idle' if link.root.closed == RESTED else 'lost'}. The next call brings it back."
    mode = "" if link.process is None else ", headless" if link.process.headless else ", in a window"
    return f"{link.version['product']}{mode}"


def _approvals(approvals: Approvals) -> list[str]:
    if approvals.address is None:
        return []
    counts = [("waiting", len(approvals.waiting) + len(approvals.plans)), *approvals.decisions.counts.items()]
    tally = ", ".join(f"{count} {name}" for name, count in counts)
    return [f"Approvals: {tally}. A person decides at {approvals.address}"]


def _limits(browser: Browser) -> list[str]:
    settings = browser.settings
    listed = {
        "Allowed origins": settings.allow_origin,
        "Denied origins": settings.deny_origin,
        "Development origins, besides loopback": settings.develop_origin,
        "Writes that need approval": settings.confirm_writes,
        "Granted files": settings.allow_file,
        "Secret aliases": browser.secrets.aliases,
    }
    return [
        f"Limits: {settings.call_timeout:g} s a call, {settings.budget} bytes a view, "
        f"{settings.max_download_mb:g} MB a download",
        f"Output folder: {settings.output_dir}",
        *(f"{name}: {', '.join(map(str, items))}" for name, items in listed.items() if items),
    ]
