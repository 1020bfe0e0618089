"""`surefoot run` and `surefoot extract`."""

import asyncio
import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Parameter

from surefoot import agent
from surefoot.assist import extract as extraction
from surefoot.cli import signals_and_exit
from surefoot.cli.agent_output import ProgressDisplay, result_lines
from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.parameter_types import Switch
from surefoot.errors import InputError
from surefoot.models import Models
from surefoot.models.outcomes import Extraction
from surefoot.render.assisting import render_extraction
from surefoot.sdk import Browser, engine_browser
from surefoot.server.recordings import naming_recordings
from surefoot.storage import read_json, read_text

AsJson = Annotated[Switch, Parameter(name="--json")]


def run(
    task: str,
    /,
    *,
    start_url: str | None = None,
    start_url_from_task: Switch = False,
    initial_actions: Path | None = None,
    output_schema: str | None = None,
    question: Switch = False,
    save_recipe: Path | None = None,
    as_json: AsJson = False,
    no_images: Switch = False,
    max_steps: int = agent.Limits.steps,
    max_seconds: float = agent.Limits.seconds,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    checkpoint: Path | None = None,
    resume: Path | None = None,
    reconcile: Literal["done", "not-done"] | None = None,
    note: str | None = None,
    allow_repeat: Annotated[tuple[str, ...], Parameter(negative="", show_default=False)] = (),
    options: Options = NO_OPTIONS,
) -> int:
    """Let a model carry out a task. The exit code is 0 only for a success that a check has proved.

    Args:
        task: What to do, in plain language.
        start_url: The page to open before the model is first asked.
        start_url_from_task: Start at the one URL in the task.
        initial_actions: A JSON list of steps, or a recipe, to do first with no model.
        output_schema: The JSON Schema of the output, or a file that holds it.
        question: The task asks for an answer, and may need no change to the page.
        save_recipe: On success, save what was done as a recipe.
        as_json: Print the result as JSON.
        no_images: The model cannot see, so send it no screenshots.
        max_steps: The most replies of the model.
        max_seconds: The most time.
        max_tokens: The most tokens, of all models.
        max_cost: The most US dollars, of all models.
        checkpoint: Where to keep the checkpoint.
        resume: Go on from this checkpoint. Give the same task and options.
        reconcile: With --resume: whether the write of unknown outcome took effect.
        note: With --resume: something to tell the model.
        allow_repeat: With --resume: a control whose write may be sent again. Repeatable.
    """
    if checkpoint and resume and checkpoint.resolve() != resume.resolve():
        raise InputError("bad_argument", "A resumed run keeps its checkpoint. Drop --checkpoint.")
    schema = _schema(output_schema) if output_schema else {"type": "string"} if question else None
    browser, display = Browser(options.settings()), ProgressDisplay()
    worker = agent.Agent(
        task,
        start_url=start_url,
        start_url_from_task=start_url_from_task,
        initial_actions=initial_actions or (),
        output_schema=schema,
        limits=agent.Limits(max_steps, max_seconds, max_tokens, max_cost),
        images=not no_images,
        checkpoint=resume or checkpoint,
        save_recipe=save_recipe,
        on_progress=display.show,
        browser=browser,
    )

    async def work() -> agent.Result:
        async with naming_recordings(engine_browser(browser)):
            working = asyncio.create_task(
                worker.run(resume=bool(resume), reconcile=reconcile, note=note, allow_repeat=allow_repeat)
            )
            try:
                return await asyncio.shield(working)
            except asyncio.CancelledError:  # Ctrl+C: let a write finish, so that its outcome is known.
                worker.cancel()
                return await working

    with display.showing(worker.checkpoint):
        result = signals_and_exit.run(work())
    print(json.dumps(result.as_json(), indent=2, ensure_ascii=False) if as_json else "\n".join(result_lines(result)))
    return 0 if result.ok else 1


def extract(
    question: str,
    file: Annotated[Path | None, Parameter(allow_leading_hyphen=True)] = None,
    /,
    *,
    schema: str | None = None,
    as_json: AsJson = False,
    options: Options = NO_OPTIONS,
) -> int:
    """Have a model answer from a text, with a checked quote for every value. Exits with 1 if the text has no answer.

    Args:
        question: What to find.
        file: The text. Default: standard input.
        schema: The JSON Schema of the answer, or a file that holds it.
        as_json: Print the answer, its quotes and the usage as JSON.
    """
    settings, shape = options.settings(), _schema(schema) if schema else None
    text = _standard_input() if file is None or file == Path("-") else read_text(file, "text file")

    async def work() -> Extraction:
        async with Models.from_settings(settings) as models:
            return await extraction.extract(models.reader, text, question, shape)

    found = signals_and_exit.run(work())
    if as_json:
        print(json.dumps({"version": 1, **asdict(found), "usage": found.usage.as_json()}, indent=2, ensure_ascii=False))
    else:
        print(render_extraction(found, "text"))
        print(found.usage, file=sys.stderr)
    return 0 if found.found else 1


def _schema(given: str) -> Any:
    if not given.lstrip().startswith("{"):
        return read_json(Path(given), "schema")
    try:
        return json.loads(given)
    except (ValueError, RecursionError) as error:
        raise InputError("bad_schema", f"The schema is not valid JSON: {error}.") from None


def _standard_input() -> str:
    if sys.stdin.isatty():
        raise InputError("no_text", "Name a file, or pipe the text in.")
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("no_text", "Standard input is not UTF-8. Name the file instead.") from None
