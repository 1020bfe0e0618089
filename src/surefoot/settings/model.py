"""Every setting, once. Flags, variables and the keys of the settings file are all made from these fields."""

import os
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, model_validator

from surefoot.settings import values
from surefoot.settings.conflicts import conflict, flag_of, refuse_conflicts
from surefoot.settings.presets import DEVICES, PERMISSIONS
from surefoot.settings.values import Seconds, Size
from surefoot.storage import home


class Settings(BaseModel):
    """The operator's choices. `load_settings` also reads them from the environment and the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    # Which browser
    browser: values.Program | None = Field(
        None, description="The browser's path, or a channel: chrome, chromium, msedge."
    )
    headless: bool = Field(True, description="Run the browser without a window.")
    browser_arg: values.Flags = Field((), description="An extra flag for the browser.")
    cdp: str | None = Field(None, description="Attach to a running browser at this DevTools URL.", repr=False)
    cdp_header: values.Headers = Field((), description='A header for the DevTools URL, as "Name: value".', repr=False)
    extension: bool = Field(False, description="Drive your own browser through the Surefoot extension.")
    profile: values.ProfileName | None = Field(None, description="Keep logins in the persistent profile of this name.")
    storage_state: values.AbsolutePath | None = Field(None, description="Start with the logins saved in this file.")
    sign_in: values.AbsolutePath | None = Field(
        None, description="The program or recipe that signs in again when a job meets a sign-in wall."
    )

    # Limits
    output_dir: values.AbsolutePath = Field(
        default_factory=lambda: home() / "output", description="The only folder that tools write to."
    )
    allow_origin: values.OriginPatterns = Field((), description="Open only these origins, exact or *.example.com.")
    develop_origin: values.OriginPatterns = Field(
        (), description="Allow mocks, storage and headers here, as on loopback."
    )
    deny_origin: values.OriginPatterns = Field((), description="Send no request to these origins, even if allowed.")
    guard_all_requests: bool = Field(False, description="Under an allow list, load nothing at all from other origins.")
    confirm_writes: values.RequestPatterns = Field(
        (), description='Hold writes to such an address, as "POST /orders", until a person allows them.'
    )
    reads: values.RequestPatterns = Field((), description="Requests to such an address only read, whatever they seem.")
    background: values.RequestPatterns = Field(
        (), description="Requests to such an address are polling or telemetry, and no step's own."
    )
    allow_file: values.Paths = Field((), description="A file or folder that may be uploaded or opened.")
    secrets: values.AbsolutePath | None = Field(None, description="The TOML file of secrets to fill in by alias.")
    allow_password_text: bool = Field(False, description="Let plain text be typed into password fields.")
    allow_sensitive_artifacts: bool = Field(
        False, description="Allow images, video, PDF and saved state after a secret was used."
    )
    page_script: bool = Field(False, description="Offer the tool that runs JavaScript in pages.")
    tools: values.Words = Field((), description="The tools that the MCP server lists, such as act, or lean.")
    dialogs: Literal["ask", "accept", "dismiss"] = Field("ask", description="How to answer a page's dialogs.")

    # Recording
    capture_network: bool = Field(False, description="Keep response bodies for inspection.")
    record_video: bool = Field(False, description="Record each tab as WebM.")
    record_trace: bool = Field(False, description="Record every step in one HTML file.")
    record_har: bool = Field(False, description="Record the traffic as HAR.")
    har_mode: Literal["full", "minimal"] = Field("full", description="How much detail the HAR holds.")
    har_bodies: Literal["omit", "embed", "attach"] = Field("omit", description="Where the HAR keeps bodies.")
    debug_log: values.AbsolutePath | None = Field(None, description="Write a debug log to this file.")

    # What pages see
    viewport: values.OptionalSize = Field(Size(1600, 900), description="The page's size, or none for the window's.")
    screen: values.OptionalSize = Field(None, description="The screen size that pages see, as 1920x1080.")
    window_size: values.OptionalSize = Field(None, description="The window's size, as 1600x900.")
    window_position: values.Position = Field(None, description="The window's top left corner, as X,Y.")
    pixel_ratio: float | None = Field(None, ge=0.5, le=4, description="Device pixels per CSS pixel.")
    user_agent: str | None = Field(None, description="The user agent that sites see.")
    locale: values.Locale | None = Field(None, description="The language and its formats, as en-GB.")
    timezone: values.TimeZone | None = Field(None, description="The time zone, as Europe/Oslo.")
    geolocation: values.Coordinates = Field(None, description="The position that pages get, as LATITUDE,LONGITUDE.")
    touch: bool = Field(False, description="Emulate a touch screen.")
    mobile: bool = Field(False, description="Lay pages out as a phone does.")
    device: values.Device | None = Field(None, description=f"Emulate a device: {', '.join(DEVICES)}.")
    permission: values.Permissions = Field((), description="A permission for every site, such as clipboard-read.")

    # Network
    proxy: values.Proxy | None = Field(None, description="Send traffic through this proxy, as http://host:port.")
    proxy_bypass: values.Words = Field((), description="A host to reach without the proxy, such as *.example.com.")
    http_auth_origin: values.Origin | None = Field(
        None, description="The one origin that gets SUREFOOT_HTTP_USERNAME and SUREFOOT_HTTP_PASSWORD."
    )
    ignore_certificate_errors: bool = Field(False, description="Accept invalid TLS certificates.")

    # Budgets
    budget: int = Field(6000, gt=0, description="The size of a view, in UTF-8 bytes.")
    target_timeout: Seconds = Field(5, description="Seconds to wait for a named target.")
    settle_timeout: Seconds = Field(5, description="Seconds to wait for the work that an action caused.")
    check_timeout: Seconds = Field(5, description="Seconds to wait for a check to hold.")
    navigation_timeout: Seconds = Field(20, description="Seconds to wait for a page to open.")
    call_timeout: Seconds = Field(25, description="Seconds that one call may take in all.")
    idle_timeout: Seconds = Field(1800, description="Seconds without a call before a headless browser closes.")
    launch_timeout: Seconds = Field(30, description="Seconds to wait for the browser to start.")
    pause_after: Seconds = Field(
        50, description="Seconds after which a long job pauses, so that an MCP client waits on."
    )
    confirm_timeout: Seconds = Field(
        300, description="Seconds that a held write waits for a person before it is refused."
    )
    program_timeout: Seconds = Field(3600, description="Seconds that one program may take in all.")
    max_program_steps: int = Field(2000, gt=0, description="The most steps in one program.")
    max_sessions: int = Field(32, gt=0, description="The most sessions open at once.")
    max_tabs: int = Field(64, gt=0, description="The most tabs open at once.")
    max_download_mb: float = Field(512, gt=0, description="The largest download, in megabytes.")

    # Models
    model: str | None = Field(None, description="The language model, as provider:name.")
    reader_model: str | None = Field(None, description="The model that reads pages to answer questions.")
    decider_model: str | None = Field(None, description="The model that picks each step toward a goal.")
    fallback_model: str | None = Field(None, description="The model to use when the first one fails.")
    endpoint: str | None = Field(None, description="The base URL of the model's API.", repr=False)
    key_file: values.AbsolutePath | None = Field(None, description="A file that holds the model's API key.")
    reader_thinking: int = Field(0, ge=0, description="Tokens that the reader may spend on thinking.")
    goal_threshold: float = Field(0.7, ge=0, le=1, description="The confidence at which a goal counts as reached.")

    @property
    def attached(self) -> bool:
        """Whether the browser is someone else's, and not one that we start."""
        return bool(self.cdp or self.extension)

    @property
    def guards_requests(self) -> bool:
        """Whether some requests must not leave the browser without our word."""
        return bool(self.confirm_writes or self.allow_origin or self.deny_origin)

    def cdp_permissions(self) -> list[str]:
        """The `Browser.PermissionType` names to grant. A position is of no use without leave to read it."""
        names = (*self.permission, "geolocation") if self.geolocation else self.permission
        return sorted({PERMISSIONS[name] for name in names})

    def proxy_credentials(self) -> tuple[str, str] | None:
        return credentials("PROXY") if self.proxy else None

    def http_credentials(self) -> tuple[str, str] | None:
        """The user name and password for `http_auth_origin`, and for no other origin."""
        return credentials("HTTP") if self.http_auth_origin else None

    def shown(self) -> dict[str, str]:
        """The settings that differ from their defaults, as text that is safe to print."""
        return {name: _show(name, value) for name, value in self._chosen().items()}

    def _chosen(self) -> dict[str, Any]:
        fields = type(self).model_fields
        return {name: value for name, value in self if value != fields[name].get_default(call_default_factory=True)}

    @model_validator(mode="after")
    def _resolve(self) -> Self:
        for name, preset in DEVICES[self.device].items() if self.device else ():
            if name in self.model_fields_set and getattr(self, name) != preset:
                message = (
                    f"--device cannot be used with {flag_of(name)}: the device sets that itself. Drop one of them."
                )
                raise conflict(message, "device", name)
            object.__setattr__(self, name, Size(*preset) if name == "viewport" else preset)  # The model is frozen.
        if self.mobile and self.viewport is None:
            raise conflict("--mobile needs a viewport. Give one, or use --device.", "mobile", "viewport")
        refuse_conflicts(self._chosen())
        return self


NAMES = (*Settings.model_fields, "headed")
"""Every name under which a setting can be given."""
_PATHS = ("config", "storage_state", "sign_in", "output_dir", "allow_file", "secrets", "debug_log", "key_file")


def is_path(name: str, value: Any) -> bool:
    """Whether a value names a file, and so depends on the folder that it was written in."""
    return name in _PATHS or (name == "browser" and values.has_folder(str(value)))


def credentials(kind: Literal["PROXY", "HTTP"]) -> tuple[str, str] | None:
    """Credentials come from the environment only: flags show in process lists, and files get committed."""
    user, password = (os.environ.get(f"SUREFOOT_{kind}_{part}", "") for part in ("USERNAME", "PASSWORD"))
    return (user, password) if user or password else None


def _show(name: str, value: Any) -> str:
    if name in ("cdp", "endpoint"):
        return _without_tokens(value)
    if name == "cdp_header":
        return ", ".join(f"{header.partition(':')[0]}: …" for header in value)
    if name == "browser_arg":
        return " ".join(f"{argument.partition('=')[0]}=…" if "=" in argument else argument for argument in value)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:g}"
    return ", ".join(map(str, value)) if type(value) is tuple else str(value)


def _without_tokens(url: str) -> str:
    """Hosted browsers put their key in the user name, the path or the query, so only the host is shown."""
    try:
        parts = urlsplit(url if "://" in url else f"//{url}")
    except ValueError:
        return "…"
    scheme = f"{parts.scheme}://" if parts.scheme else ""
    return scheme + parts.netloc.rpartition("@")[2] + ("/…" if parts.path.strip("/") or parts.query else "")
