"""Key names and chords, on a US layout."""

import string
from collections.abc import Iterable
from dataclasses import dataclass

ALT, CONTROL, META, SHIFT = 1, 2, 4, 8
"""CDP's modifier bits."""
MOD = 16
"""The modifier of shortcuts: Meta on macOS, and Control elsewhere. `on_system` says which."""


@dataclass(frozen=True, slots=True)
class Key:
    key: str
    code: str = ""
    number: int = 0
    """The Windows virtual key code, which pages see as `keyCode`."""
    text: str = ""
    shifted: bool = False


MODIFIERS = {
    ALT: Key("Alt", "AltLeft", 18),
    CONTROL: Key("Control", "ControlLeft", 17),
    META: Key("Meta", "MetaLeft", 91),
    SHIFT: Key("Shift", "ShiftLeft", 16),
}
_MODIFIER_NAMES = {
    "alt": ALT, "option": ALT, "control": CONTROL, "ctrl": CONTROL, "shift": SHIFT,
    "meta": META, "cmd": META, "command": META, "win": META, "super": META, "controlormeta": MOD, "mod": MOD,
}  # fmt: skip
_NUMBERS = {
    "Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35,
    "Home": 36, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
    "ContextMenu": 93, **{f"F{number}": 111 + number for number in range(1, 13)},
}  # fmt: skip
_PUNCTUATION = (
    ("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<"), ("Minus", 189, "-_"), ("Period", 190, ".>"),
    ("Slash", 191, "/?"), ("Backquote", 192, "`~"), ("BracketLeft", 219, "[{"), ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"), ("Quote", 222, "'\""),
)  # fmt: skip
_CAPS = (
    *((f"Key{letter}", ord(letter), letter.lower() + letter) for letter in string.ascii_uppercase),
    *((f"Digit{digit}", ord(digit), digit + sign) for digit, sign in zip(string.digits, ")!@#$%^&*(", strict=True)),
    *_PUNCTUATION,
)
_CHARACTERS = {
    character: Key(character, code, number, character, shifted=bool(level))
    for code, number, pair in _CAPS
    for level, character in enumerate(pair)
} | {" ": Key(" ", "Space", 32, " "), "\n": Key("Enter", "Enter", 13, "\r"), "\t": Key("Tab", "Tab", 9)}
_SHIFTED = {pair[0]: pair[1] for _, _, pair in _CAPS}
_NAMED = (
    {name.lower(): Key(name, name, number) for name, number in _NUMBERS.items()}
    | {code.lower(): _CHARACTERS[pair[0]] for code, _, pair in _CAPS}
    | {name: MODIFIERS[CONTROL if bit == MOD else bit] for name, bit in _MODIFIER_NAMES.items()}
    | {"enter": _CHARACTERS["\n"], "space": _CHARACTERS[" "], "plus": _CHARACTERS["+"]}
)
_NICKNAMES = {"return": "enter", "esc": "escape", "del": "delete", "pgup": "pageup", "pgdn": "pagedown"} | {
    side: f"arrow{side}" for side in ("up", "down", "left", "right")
}


def key_for(character: str) -> Key:
    """The key that types a character. One that the layout lacks still sends its text."""
    return _CHARACTERS.get(character) or Key(character, text=character)


def parse_modifiers(names: Iterable[str]) -> int:
    bits = 0
    for name in (part.strip() for each in names for part in each.split("+")):
        if name.lower() not in _MODIFIER_NAMES:
            raise ValueError(f"{name[:40]!r} is not a modifier. Use Alt, Control, Meta, Mod or Shift")
        bits |= _MODIFIER_NAMES[name.lower()]
    return bits


def on_system(modifiers: int, *, mac: bool) -> int:
    return modifiers & ~MOD | (META if mac else CONTROL) if modifiers & MOD else modifiers


def portable(names: Iterable[str], *, mac: bool) -> list[str]:
    """Modifiers' names with Mod for this system's own, so that they mean the same on another."""
    parts = [part.strip() for each in names for part in each.split("+")]
    own = on_system(MOD, mac=mac)
    if parse_modifiers(parts) & (CONTROL | META) != own:  # With both held, one has no stand-in.
        return parts
    return ["Mod" if _MODIFIER_NAMES[part.lower()] == own else part for part in parts]


def portable_chord(chord: str, *, mac: bool) -> str:
    held = chord.strip()[:-1].rpartition("+")[0]
    return "+".join(portable([held], mac=mac)) + chord.strip().removeprefix(held) if held else chord


def parse_chord(chord: str) -> tuple[int, Key]:
    """The modifiers and the key of "Enter", "ctrl+a" or "Control++"."""
    chord = chord if len(chord) == 1 else chord.strip()
    held, _, rest = chord[:-1].rpartition("+")
    name = (rest + chord[-1:]).strip() or chord
    modifiers = parse_modifiers([held] if held else [])
    if len(name) == 1:
        name = name.lower() if modifiers else name  # "Control+A" does not mean Shift.
        return modifiers, key_for(_SHIFTED.get(name, name) if modifiers & SHIFT else name)
    plain = name.lower().replace("_", "").replace(" ", "")
    if key := _NAMED.get(_NICKNAMES.get(plain, plain)):
        return modifiers, key
    raise ValueError(f"{name[:40]!r} is not a key. Give one such as Enter, ArrowDown or Control+a; for text, use type")
