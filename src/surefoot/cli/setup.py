"""`surefoot setup`."""

from surefoot.cdp.discovery import downloads_folder
from surefoot.cdp.provision import ensure_browser
from surefoot.cdp.ubuntu_quirks import apparmor_advice


def setup() -> None:
    """Get a browser: one that is installed, else the system's package when root, else Chrome for Testing."""
    browser = ensure_browser()
    if browser.is_relative_to(downloads_folder()) and (advice := apparmor_advice(browser)):
        print(f"The browser is installed: {browser}\nIf `surefoot doctor` cannot start it, this is why. {advice}")
    else:
        print(f"The browser is ready: {browser}")
