"""The commands that go, look and read. Each only says which call to make."""

import json
import sys
from pathlib import Path
from typing import Literal

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.parameter_types import Switch, parse_variables
from surefoot.cli.shell.calls import HERE, Call, Find, Json, Where, absolute, read_json
from surefoot.cli.term_flags import NO_TERM_FLAGS, TermFlags
from surefoot.errors import InputError
from surefoot.storage import read_text


def open_(
    url: str,
    /,
    *,
    new: Literal["tab", "session"] | None = None,
    find: Find = None,
    where: Where = HERE,
    options: Options = NO_OPTIONS,
) -> Call:
    """Open a URL, and print the view. This starts the session if need be, and its settings last until it is closed.

    Example: surefoot open https://shop.example --headed --profile work

    Args:
        url: The address, or ./file for a file that --allow-file grants.
        new: Open it in a new tab, or in a tab with cookies of its own.
    """
    if url.startswith(("./", "../", ".\\", "..\\")) and Path(url).is_file():
        url = Path(url).resolve().as_uri()
    return Call("browser_navigate", {"url": url, "new": new, "find": find}, where, options)


def go(to: Literal["back", "forward", "reload"], /, *, find: Find = None, where: Where = HERE) -> Call:
    """Go back or forward, or reload, and print the view.

    Example: surefoot go back
    """
    return Call("browser_navigate", {"go": to, "find": find}, where)


def observe(
    *, within: str | None = None, changes: Switch = False, budget: int | None = None, where: Where = HERE
) -> Call:
    """Print the view: the page's text, with each control and its ref.

    Example: surefoot observe --within css=main

    Args:
        within: Only this target's part of the page.
        changes: Only what changed since the last view.
        budget: The most bytes to print.
    """
    return Call("browser_observe", {"within": within, "changes": changes, "budget": budget}, where)


def find(word: str, /, *more: str, within: str | None = None, where: Where = HERE) -> Call:
    """Search the whole page, scrolling long lists, and print the lines that match with their refs.

    Example: surefoot find Invoice 17

    Args:
        within: Only this target's part of the page.
    """
    return Call("browser_observe", {"find": " ".join([word, *more]), "within": within}, where)


def read(
    *query: str,
    format: Literal["markdown", "text", "links", "tables", "html"] | None = None,
    target: str | None = None,
    cursor: str | None = None,
    fields: str | None = None,
    budget: int | None = None,
    where: Where = HERE,
) -> Call:
    """Read the page's content, or only the passages that answer a query.

    Example: surefoot read how long is the warranty

    Args:
        target: One element, or a downloaded file's path.
        cursor: Go on from where an earlier reading ended.
        fields: A JSON Schema of the data to extract.
        budget: The most bytes to print.
    """
    arguments = {"query": " ".join(query) or None, "format": format, "target": target, "cursor": cursor}
    return Call("browser_read", arguments | {"fields": fields and read_json(fields), "budget": budget}, where)


def verify(
    kind: str, target: str, value: str | None = None, /, *, timeout: float | None = None, where: Where = HERE
) -> Call:
    """Wait for a check to hold. The exit code is 1 if it does not.

    Examples: surefoot verify text "Thank you"; surefoot verify value Email ada@example.com

    Args:
        kind: url, title, text or no_text, with a value; checked, visible or hidden, with a target; value or count, with
            both.
        target: The target, or the value if the kind needs no target.
        timeout: Seconds to wait.
    """
    check = {"kind": kind.replace("-", "_"), "target": target, "value": value}
    return Call("browser_verify", {"checks": [check], "timeout": timeout}, where)


def screenshot(
    file: Path | None = None,
    /,
    *,
    target: str | None = None,
    full_page: Switch = False,
    labels: Switch = False,
    tile: int | None = None,
    where: Where = HERE,
) -> Call:
    """Save a JPEG of the page, and print its path.

    Example: surefoot screenshot page.jpg --labels

    Args:
        file: Where to save it. Default: a new file in the output folder.
        target: Only this element.
        full_page: The whole page, in tiles if it is long.
        labels: Draw the refs on it.
        tile: Which tile of a long page.
    """
    if file and file.suffix.lower() not in (".jpg", ".jpeg"):
        raise InputError("bad_argument", f"A screenshot is a JPEG. Name the file {file.stem or 'page'}.jpg.")
    arguments = {"target": target, "full_page": full_page, "labels": labels, "tile": tile}
    return Call("browser_screenshot", arguments, where, file=file and absolute(file))


def tabs(
    action: Literal["list", "switch", "close"] = "list",
    handle: str | None = None,
    /,
    *,
    where: Where = HERE,
    options: Options = NO_OPTIONS,
) -> Call:
    """List, switch or close tabs. With --extension or --cdp, this starts a session in the tabs that are there.

    Example: surefoot tabs switch t2

    Args:
        handle: The tab, such as t2.
    """
    return Call("browser_tabs", {"action": action, "tab": handle}, where, options)


def save(file: Path, /, *variables: str, where: Where = HERE) -> Call:
    """Save what the session did as a recipe, for `surefoot replay`.

    Example: surefoot save order.json email=ada@example.com

    Args:
        file: The recipe to write, or a .py file for the last program.
        variables: NAME=VALUE: where this value was used, the recipe takes the variable NAME.
    """
    values = parse_variables(variables)
    arguments = {"action": "save", "vars": json.dumps(values) if values else None}
    return Call("browser_recipe", arguments, where, file=absolute(file))


def program(
    file: Json, /, *, terms: TermFlags = NO_TERM_FLAGS, where: Where = HERE, options: Options = NO_OPTIONS
) -> Call:
    """Run a Python program in a sandbox that has the browser's functions. This starts the session if need be.

    Example: surefoot program job.py

    Args:
        file: The program, or - to read it from standard input.
    """
    if "(" in file and not file.endswith(".py"):
        raise InputError("bad_argument", "Give a file, or - with the code on standard input.")
    code = sys.stdin.read() if file == "-" else read_text(absolute(file), "program")
    if not code.strip():
        raise InputError("bad_argument", "The program is empty.")
    files = {name: absolute(path) for name, path in (("plan", terms.plan), ("changes", terms.changes)) if path}
    arguments = {"code": code, "dry_run": terms.dry_run or None, **{name: str(path) for name, path in files.items()}}
    return Call("browser_program", arguments, where, options, named=tuple(files.values()))


def call(tool: str, arguments: Json = "{}", /, *, where: Where = HERE, options: Options = NO_OPTIONS) -> Call:
    """Call any tool, as an MCP client would. A relative path in its arguments starts at the output folder.

    Example: surefoot call inspect '{"what": "console"}'

    Args:
        tool: Its name, with or without browser_.
        arguments: A JSON object, or - to read one from standard input.
    """
    given = read_json(arguments)
    if not isinstance(given, dict):
        raise InputError("bad_argument", 'The arguments must be a JSON object, such as {"what": "console"}.')
    return Call(f"browser_{tool.removeprefix('browser_')}", given, where, options)


def close(*, where: Where = HERE) -> Call:
    """End the session and its browser.

    Example: surefoot close --session work
    """
    if where.tab:
        raise InputError("bad_argument", "close ends the whole session. For one tab, run: surefoot tabs close TAB")
    return Call(None, where=where)
