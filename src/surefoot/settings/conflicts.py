"""Combinations of settings that cannot work. Refusing them at start beats a limit that silently does not hold."""

from collections.abc import Collection

from surefoot.errors import InputError

_ATTACHED = ("cdp", "extension")
_ORIGIN_POLICY = ("allow_origin", "deny_origin")

_EXCLUDES = (
    (("cdp",), ("extension",), "each names a different browser to drive"),
    (("page_script",), ("secrets",), "a script could read a secret back out of the page"),
    (("page_script",), _ORIGIN_POLICY, "a script could send the page's data anywhere"),
    (("page_script",), _ATTACHED, "a script would act with all the logins of someone's own browser"),
    (_ORIGIN_POLICY, _ATTACHED, "a browser that Surefoot did not start has tabs that it cannot guard"),
    (
        ("proxy", "profile", "browser_arg", "window_size", "window_position"),
        _ATTACHED,
        "it is fixed when a browser starts, and that browser is already running",
    ),
    (("storage_state",), ("extension",), "it would overwrite the logins of someone's own browser"),
    (("permission", "geolocation"), ("extension",), "an extension cannot grant permissions"),
    (("ignore_certificate_errors",), ("extension",), "an extension cannot make the browser trust a certificate"),
    (("profile",), ("storage_state",), "the state would overwrite the profile's own logins"),
)

_NEEDS = (
    ("cdp_header", ("cdp",)),
    ("proxy_bypass", ("proxy",)),
    ("guard_all_requests", _ORIGIN_POLICY),
    ("har_mode", ("record_har",)),
    ("har_bodies", ("record_har",)),
)


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def conflict(message: str, *names: str) -> InputError:
    return InputError("settings_conflict", message, settings=names)


def refuse_conflicts(chosen: Collection[str]) -> None:
    """Check the names of the settings that differ from their defaults."""
    for these, those, reason in _EXCLUDES:
        this, that = ([name for name in names if name in chosen] for names in (these, those))
        if this and that:
            message = f"{flag_of(this[0])} cannot be used with {flag_of(that[0])}: {reason}. Drop one of them."
            raise conflict(message, this[0], that[0])
    for name, needed in _NEEDS:
        if name in chosen and not any(other in chosen for other in needed):
            raise conflict(f"{flag_of(name)} has no effect without {' or '.join(map(flag_of, needed))}.", name, *needed)
    if "record_video" in chosen and "secrets" in chosen and "allow_sensitive_artifacts" not in chosen:
        raise conflict(
            "--record-video cannot be used with --secrets: a video cannot be redacted. "
            "Drop one of them, or accept that with --allow-sensitive-artifacts.",
            "record_video",
            "secrets",
        )
