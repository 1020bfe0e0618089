"""`surefoot act`: several steps in one call."""

import shlex
import sys
from typing import Any

from cyclopts import CycloptsError, UnusedCliTokensError

from surefoot.cli.shell.calls import HERE, Call, Find, Json, Where, read_json
from surefoot.cli.shell.ops import Expect, batch
from surefoot.cli.shell.parsing import parse, regrouped
from surefoot.engine.values.ops import OPS
from surefoot.errors import InputError


def act(step: Json, /, *more: str, expect: Expect = None, find: Find = None, where: Where = HERE) -> Call:
    """Do several steps in order, stopping at the first that is not done.

    Example: surefoot act "fill Email ada@example.com" "click 'Place order'" --expect "Thank you"

    Args:
        step: A command such as click or fill, in quotes; or steps as JSON; or - to read JSON from standard input.
    """
    if step in OPS and more and not any(word.split(" ")[0] in OPS for word in more):  # act fill Name Ada Lovell
        raise InputError("bad_argument", f"Put each step in quotes: {_quoted([step, *more])} Nothing was done.")
    return batch([each for written in (step, *more) for each in _steps(written)], expect, where, find)


def _steps(written: str) -> list[Any]:
    if written == "-" or written.lstrip().startswith(("[", "{")):
        steps = read_json(written)
        return steps if isinstance(steps, list) else [steps]
    try:
        call = parse(_words(written))
    except UnusedCliTokensError:
        advice = f"Quote what is several words: {_quoted(_words(written))}"
        raise InputError(
            "bad_argument", f"The step {written!r} has too many words. {advice} Nothing was done."
        ) from None
    except (CycloptsError, ValueError) as error:
        cause = str(error).rstrip(".")
        raise InputError("bad_argument", f"The step {written!r} is wrong: {cause}. Nothing was done.") from None
    if call is None or call.tool != "browser_act":
        example = '"click Save" or "fill Email ada@example.com"'
        raise InputError("bad_argument", f"{written!r} is not a step. Put each in quotes, such as {example}.")
    if call.where != HERE or call.arguments["expect"] or call.arguments["find"]:
        raise InputError("bad_argument", "Give --expect, --find, --tab, --session and --json to act, not to a step.")
    return list(call.arguments["steps"])


def _words(step: str) -> list[str]:
    """Quotes of either kind group words. A backslash escapes only where the system's own shells take it so."""
    words = shlex.shlex(step, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def _quoted(words: list[str]) -> str:
    """The command that was probably meant."""
    return f'surefoot act "{shlex.join(regrouped(words))}".'
