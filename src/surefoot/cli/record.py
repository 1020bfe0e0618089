"""`surefoot record`."""

import asyncio
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.parameter_types import Switch, Variables, parse_variables
from surefoot.cli.signals_and_exit import run
from surefoot.engine.features.action_recorder import ActionRecorder
from surefoot.engine.values.journal import Entry
from surefoot.engine.values.quoting import counted
from surefoot.errors import InputError
from surefoot.recipes.recording.saving import draft
from surefoot.recipes.report import step_text
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings
from surefoot.storage import write_atomic


def record(
    url: str,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])] = Path("recipe.json"),
    var: Variables = None,
    force: Switch = False,
    options: Options = NO_OPTIONS,
) -> int:
    """Record what you do in a window as a recipe. Close the window or press Ctrl+C to save it.

    A password that you type is never saved: the recipe gets an alias for it.

    Args:
        url: Where to begin.
        output: The recipe to write.
        var: NAME=VALUE: where you type VALUE, the recipe gets the variable NAME. Repeatable.
        force: Replace the file if it exists.
    """
    variables = parse_variables(var)
    if output.exists() and not force:
        raise InputError("file_exists", f"{output} exists. Give another --output, or --force.")
    # Whatever is wrong with the names or the path must show now, and not after the work is done.
    draft([Entry("navigate", "", "", arguments={"url": url})], variables, strict=False)
    if not output.exists() or output.is_dir():
        write_atomic(output, "")
        output.unlink()
    window = {} if options.given().get("headless") or options.settings().attached else {"headless": False}
    return run(_record(url, output, variables, options.settings(dialogs="ask", **window)))


async def _record(url: str, output: Path, variables: dict[str, str], settings: Settings) -> int:
    async with naming_recordings(browser_for(settings)) as browser:
        recorder = ActionRecorder(browser)
        await browser.open(url)
        print("Recording. Close the window or press Ctrl+C to save.", file=sys.stderr, flush=True)
        try:
            async with browser.connector.idle.call():  # A person at work makes no calls, and is not idle.
                await recorder.finished.wait()
        except asyncio.CancelledError:
            pass  # Ctrl+C is how a recording is meant to end.
        made = draft(recorder.entries, variables, strict=False)
        made.recipe.save(output)
    for number, step in enumerate(made.recipe.steps, 1):
        print(number, step_text(step))
    print(f"Saved {counted(len(made.recipe.steps), 'step')} to {output}.", *made.notes, sep="\n")
    if made.recipe.secrets:
        print(f"To replay it, give a --secrets file with: {', '.join(made.recipe.secrets)}.")
    if any(step.op == "upload" for step in made.recipe.steps):
        print("A browser tells only the names of uploaded files. Put their paths in the recipe.")
    return 0
