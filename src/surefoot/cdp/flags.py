"""The browser's command line and preferences."""

import shutil
import sys
from pathlib import Path
from typing import Any

from surefoot.settings import Settings

_NOWHERE = "https://nowhere.invalid:9/"

_FLAGS = (
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--site-per-process",
    # On Windows, Chrome run as an administrator and Edge under a compatibility layer start anew, without our pipe.
    "--do-not-de-elevate",
    "--edge-skip-compat-layer-relaunch",
    # Nothing may ask a question, or cover the page.
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--disable-infobars",
    "--disable-hang-monitor",
    "--disable-prompt-on-repost",
    "--hide-crash-restore-bubble",
    "--password-store=basic",
    "--use-mock-keychain",
    # A request that failed may have had its effect, so an error page must not send it again by itself.
    "--disable-auto-reload",
    # Every tab acts at once, and as if it were in front.
    "--allow-pre-commit-input",
    "--disable-back-forward-cache",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--disable-popup-blocking",
    "--disable-smooth-scrolling",
    "--force-color-profile=srgb",
    # No traffic and no processes that a page did not ask for.
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-field-trial-config",
    "--disable-sync",
    "--metrics-recording-only",
    "--no-pings",
    "--no-service-autorun",
    # These services have no switch. The browser refuses port 9, so it neither looks the name up nor connects.
    f"--component-updater=url-source={_NOWHERE}",
    f"--gaia-url={_NOWHERE}",
    f"--gcm-checkin-url={_NOWHERE}",
)

_DISABLED_FEATURES = (
    # These swap or hold back a page behind the engine's back.
    "BackForwardCache",
    "Prerender2",
    "PaintHolding",
    "DeferRendererTasksAfterInput",
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    # Closing the last tab must not end the session.
    "DestroyProfileOnBrowserClose",
    # On macOS, Chrome copies its application at each start, and removes the copy only if it is never killed.
    "MacAppCodeSignClone",
    # These call home.
    "AimEnabled",
    "AutofillServerCommunication",
    "CertificateTransparencyComponentUpdater",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    # These start renderers for parts of the browser's own window.
    "PreloadTopChromeWebUI",
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "InitialWebUI",
    "WebUIReloadButton",
)

PREFERENCES: dict[str, Any] = {
    "alternate_error_pages": {"enabled": False},
    "autofill": {"credit_card_enabled": False, "profile_enabled": False},
    "credentials_enable_service": False,
    "hardware": {"screen_capture_enabled": False},  # Its picker blocks the tab, and CDP cannot answer it.
    "net": {"network_prediction_options": 2},  # Never connect ahead: it would get past an origin policy.
    "profile": {"password_manager_leak_detection": False},
    "safebrowsing": {"enabled": False},
    "search": {"suggest_enabled": False},
    "session": {"restore_on_startup": 1},  # Without this, closing the last tab deletes session cookies.
    "signin": {"allowed": False, "allowed_on_next_startup": False},
    "translate": {"enabled": False},
}
"""What a new profile starts with. These have no flag."""


def browser_flags(settings: Settings, user_data: Path, *, headless: bool, sandbox: bool) -> list[str]:
    flags = [*_FLAGS, f"--user-data-dir={user_data}", *_window(settings, headless), *_network(settings)]
    if not sandbox:
        flags.append("--no-sandbox")
    if _shared_memory_is_small():
        flags.append("--disable-dev-shm-usage")
    if settings.profile:
        # Keeps session cookies on Windows and macOS too, which may reset a `restore_on_startup` that we wrote.
        flags.append("--restore-last-session")
    if settings.locale:
        flags += [f"--lang={settings.locale}", f"--accept-lang={settings.locale}"]
    # The browser heeds only the last of a repeated flag, so the operator's features join ours.
    disabled = list(_DISABLED_FEATURES)
    enabled = ["WebMCP"] if settings.page_script else []
    for flag in settings.browser_arg:
        name, _, value = flag.partition("=")
        if name == "--disable-features":
            disabled.append(value)
        elif name == "--enable-features":
            enabled.append(value)
            disabled = [feature for feature in disabled if feature not in value.split(",")]
        else:
            flags.append(flag)
    if enabled:
        flags.append("--enable-features=" + ",".join(enabled))
    return [*flags, "--disable-features=" + ",".join(disabled)]


def _window(settings: Settings, headless: bool) -> list[str]:
    flags = ["--headless", "--hide-scrollbars", "--mute-audio"] if headless else []
    if headless:
        # With no mouse attached, pages would be told that nothing can hover, and would serve their touch menus.
        flags.append(
            "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
        )
    if size := settings.window_size or settings.viewport:
        flags.append(f"--window-size={size.width},{size.height}")
    if settings.window_position:
        flags.append("--window-position={},{}".format(*settings.window_position))
    return flags


def _network(settings: Settings) -> list[str]:
    flags = ["--ignore-certificate-errors"] if settings.ignore_certificate_errors else []
    if settings.proxy:
        # Left alone, the browser sends loopback traffic around any proxy. Later rules win, so a bypass can undo this.
        bypass = ";".join(("<-loopback>", *settings.proxy_bypass))
        flags += [f"--proxy-server={settings.proxy}", f"--proxy-bypass-list={bypass}"]
    return flags


def _shared_memory_is_small() -> bool:
    """Containers get 64 MB by default, and renderers crash when it runs out."""
    return sys.platform == "linux" and not (Path("/dev/shm").is_dir() and shutil.disk_usage("/dev/shm").free > 2**31)
