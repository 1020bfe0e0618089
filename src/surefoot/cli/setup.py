"""`surefoot setup`."""

from surefoot.cdp.provision import ensure_browser


def setup() -> None:
    """Get a browser: one that is installed, else the system's package when root, else Chrome for Testing."""
    print(f"The browser is ready: {ensure_browser()}")
