"""`surefoot replay`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from surefoot.cli.asking import Asking
from surefoot.cli.options import NO_OPTIONS, Options
from surefoot.cli.parameter_types import GivenPath, Switch, Variables, parse_variables
from surefoot.cli.rows import NO_ROWS, RowFlags, run_rows
from surefoot.cli.signals_and_exit import run
from surefoot.cli.term_flags import NO_TERM_FLAGS, TermFlags
from surefoot.engine.browser.browser import Browser
from surefoot.engine.features.write_news import WriteNews
from surefoot.errors import InputError
from surefoot.models import Models, configured
from surefoot.programs.saved import is_program
from surefoot.render.requests import request_lines
from surefoot.sdk import browser_for
from surefoot.server.recordings import naming_recordings
from surefoot.settings import Settings
from surefoot.storage import write_atomic
from surefoot.suite import Case, check_variables, json_report, junit_report, recipe_files, run_file


def replay(
    path: GivenPath,
    /,
    *,
    var: Variables = None,
    heal: Switch = False,
    base_url: str | None = None,
    compare: Switch = False,
    json: Switch = False,
    junit: GivenPath | None = None,
    plans: TermFlags = NO_TERM_FLAGS,
    over: RowFlags = NO_ROWS,
    options: Options = NO_OPTIONS,
) -> int:
    """Replay a recipe, a folder of them, or a program, with no model.

    Exits with 0 if all passed, 1 if any failed, and 2 if a file or an option is wrong. A screenshot of each failure
    goes to the output folder.

    Args:
        path: A recipe, a folder of them, or a program (.py).
        var: NAME=VALUE. Repeatable.
        heal: Repair a step whose target has changed, and save the repair once the rest has passed.
        base_url: Run against this deployment, in place of the one that was recorded.
        compare: Fail if an output is not the recorded one.
        json: Print the results as JSON.
        junit: Also write the results to this file as JUnit XML.
    """
    variables, settings = parse_variables(var), options.settings()
    if is_program(path) and (heal or compare or base_url):
        raise InputError("bad_argument", "--heal, --compare and --base-url are for recipes. Give a program --var.")
    (terms := plans.terms()).check(settings)
    if (terms.dry_run or terms.plan) and (heal or compare or path.is_dir()):
        raise InputError("bad_argument", "--dry-run and --plan take one job, and not --heal or --compare.")
    if over != NO_ROWS:
        if over.rows and (compare or json or path.is_dir()):
            raise InputError("bad_argument", "--rows takes one recipe, and not --compare or --json.")
        return run_rows(path, settings, over, variables, base_url, terms, heal=heal, junit=junit)
    files = recipe_files(path)
    check_variables(files, variables)
    if junit and junit.resolve() in [file.resolve() for file in files]:
        raise InputError("bad_argument", f"--junit would overwrite the recipe {junit}. Give another file.")
    asking = Asking(planned=terms.plan is not None)
    how: dict[str, Any] = {"terms": terms, "heal": heal, "base_url": base_url, "compare": compare}
    cases = run(_replay(files, variables, settings, asking, quiet=json, **how))
    if json:
        print(json_report(cases))
    elif len(cases) > 1:
        print(f"{sum(case.ok for case in cases)} of {len(cases)} passed.")
    if junit:
        write_atomic(junit, junit_report(cases))
    return (
        2 if any(case.error for case in cases) else 0 if all(case.ok for case in cases) and not asking.unanswered else 1
    )


@contextmanager
def _telling_writes(browser: Browser, path: Path) -> Iterator[None]:
    """A run that a signal or a bug cuts short still says what it had written."""
    news = WriteNews(browser)
    try:
        yield
    except BaseException:
        lines = request_lines(news.writes.sent, "")
        verdict = "It had sent:" if lines else "No write was seen."
        print(f"{path} was cut short. {verdict}", *lines, sep="\n  ", file=sys.stderr, flush=True)
        raise


async def _replay(
    files: list[Path], variables: dict[str, str], settings: Settings, asking: Asking, *, quiet: bool, **how: Any
) -> list[Case]:
    cases = []
    async with (
        naming_recordings(browser_for(settings)) as browser,
        asking.serving(browser),
        Models.from_settings(settings) as models,
    ):
        decider = models.decider if how["heal"] and configured(settings, "decider") else None
        for path in files:
            with _telling_writes(browser, path):
                case = await run_file(browser, path, variables, decider=decider, **how)
            cases.append(case)
            if not quiet:
                verdict = "passed" if case.ok else "failed"
                print(f"{path} {verdict}", *case.lines, sep="\n  ", file=sys.stderr if case.error else None, flush=True)
    return cases
