"""The devices and permissions that settings can name."""

from typing import Any

_IOS = "Mozilla/5.0 ({}) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1"
_ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 {}Safari/537.36"
_IPHONE = _IOS.format("iPhone; CPU iPhone OS 18_6 like Mac OS X")
_IPAD = _IOS.format("iPad; CPU OS 18_6 like Mac OS X")


def _handheld(width: int, height: int, pixel_ratio: float, user_agent: str) -> dict[str, Any]:
    return {
        "viewport": (width, height),
        "pixel_ratio": pixel_ratio,
        "user_agent": user_agent,
        "touch": True,
        "mobile": True,
    }


DEVICES = {
    "iphone-15": _handheld(393, 852, 3, _IPHONE),
    "iphone-se": _handheld(375, 667, 2, _IPHONE),
    "ipad": _handheld(820, 1180, 2, _IPAD),
    "pixel-7": _handheld(412, 915, 2.625, _ANDROID.format("Mobile ")),
    "android-tablet": _handheld(800, 1280, 2, _ANDROID.format("")),
}
"""The settings that each device stands for."""
MODELS = {"pixel-7": "Pixel 7"}
"""What an Android device calls itself in client hints, since its user agent does not say."""

PERMISSIONS = {
    "accelerometer": "sensors",
    "ambient-light-sensor": "sensors",
    "background-sync": "backgroundSync",
    "camera": "videoCapture",
    "clipboard-read": "clipboardReadWrite",
    "clipboard-write": "clipboardSanitizedWrite",
    "geolocation": "geolocation",
    "gyroscope": "sensors",
    "local-fonts": "localFonts",
    "magnetometer": "sensors",
    "microphone": "audioCapture",
    "midi": "midi",
    "midi-sysex": "midiSysex",
    "notifications": "notifications",
    "payment-handler": "paymentHandler",
    "storage-access": "storageAccess",
}
"""Each name of the web's Permissions API, with its `Browser.PermissionType`."""
