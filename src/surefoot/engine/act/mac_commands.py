"""On macOS the system, not the page, turns keys into edits. So a key event of ours has to name its edit."""

from surefoot.engine.values.keys import ALT, CONTROL, META, SHIFT

_SHORTCUTS = {
    (META, "KeyA"): "selectAll",
    (META, "KeyC"): "copy",
    (META, "KeyX"): "cut",
    (META, "KeyV"): "paste",
    (META, "KeyZ"): "undo",
    (META | SHIFT, "KeyZ"): "redo",
}
_DELETIONS = {
    (0, "Backspace"): "deleteBackward",
    (SHIFT, "Backspace"): "deleteBackward",
    (ALT, "Backspace"): "deleteWordBackward",
    (META, "Backspace"): "deleteToBeginningOfLine",
    (0, "Delete"): "deleteForward",
    (ALT, "Delete"): "deleteWordForward",
    (CONTROL, "KeyK"): "deleteToEndOfParagraph",
}
_MOVES = {
    (ALT, "ArrowLeft"): "moveWordLeft",
    (ALT, "ArrowRight"): "moveWordRight",
    (META, "ArrowLeft"): "moveToLeftEndOfLine",
    (META, "ArrowRight"): "moveToRightEndOfLine",
    (META, "ArrowUp"): "moveToBeginningOfDocument",
    (META, "ArrowDown"): "moveToEndOfDocument",
    (META, "Home"): "moveToBeginningOfDocument",
    (META, "End"): "moveToEndOfDocument",
    (CONTROL, "KeyE"): "moveToEndOfParagraph",
}
_SELECTIONS = {(held | SHIFT, code): f"{move}AndModifySelection" for (held, code), move in _MOVES.items()}
_COMMANDS = _SHORTCUTS | _DELETIONS | _MOVES | _SELECTIONS


def command_for(modifiers: int, code: str) -> str | None:
    return _COMMANDS.get((modifiers, code))


def as_meant(modifiers: int, code: str) -> int:
    """Control+a is how callers say "select all", whatever the browser runs on."""
    with_meta = modifiers & ~CONTROL | META
    return with_meta if modifiers & (CONTROL | META) == CONTROL and (with_meta, code) in _SHORTCUTS else modifiers
