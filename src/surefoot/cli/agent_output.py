"""A run as a person watches it. Progress goes to standard error, so that standard output holds only the result."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from surefoot.agent import Progress, Result
from surefoot.render.lines import cut, inert
from surefoot.render.receipt import check_text
from surefoot.render.requests import request_lines

_LINES_OF_A_RECEIPT = 4


class ProgressDisplay:
    """A line for each call. A terminal also gets a live line of steps, tokens and cost."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, highlight=False, soft_wrap=True)
        self._status = self._console.status("Starting")

    @contextmanager
    def showing(self, checkpoint: Path) -> Iterator[None]:
        self._print(f"Checkpoint: {checkpoint}", "dim")  # Now, since a process that is killed says nothing more.
        with self._status:
            yield

    def show(self, progress: Progress) -> None:
        self._status.update(Text(f"Step {progress.step}: {progress.usage}"))
        lines = progress.text.splitlines()
        if progress.tool:
            arguments = json.dumps(progress.arguments, ensure_ascii=False)
            self._print(f"{progress.step:>2} {progress.tool} {arguments}", "red" if progress.is_error else "bold")
        for line in lines[: _LINES_OF_A_RECEIPT if progress.tool == "browser_act" else 1]:
            self._print(f"   {line}", "dim")

    def _print(self, line: str, style: str) -> None:
        # As Text and without control characters, a page's words can be neither markup nor an escape sequence.
        self._console.print(Text(inert(cut(line, 200)), style))


def result_lines(result: Result) -> Iterator[str]:
    yield from map(inert, f"{result.status}: {result.message}".splitlines())
    if result.output is not None:
        yield f"Output: {inert(json.dumps(result.output, ensure_ascii=False))}"
    yield from (f"Evidence: {check_text(each.check)} at {inert(each.url)}" for each in result.evidence)
    yield from (f"Partial: {inert(json.dumps(each.data, ensure_ascii=False))}" for each in result.partial)
    yield f"Writes: {', '.join(request_lines(result.writes, '')) or 'none'}"
    yield f"Used: {result.steps} step{'s' * (result.steps != 1)}, {result.usage}"
    if result.recipe:
        yield f"Recipe: {result.recipe}"
    if result.checkpoint:
        yield f"To go on, add: --resume {result.checkpoint}"
