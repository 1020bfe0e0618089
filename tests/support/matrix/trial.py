"""Takes each cell's step in one library's form, presses Save, and compares the replies with what the server received."""

import tempfile
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import surefoot
from surefoot import Receipt, Tab, click, count, describe, press, text, visible
from tests.support.caller import OFFLINE
from tests.support.frameworks import FRAMEWORKS
from tests.support.matrix.cells import Cell
from tests.support.matrix.forms import Form, serve_form
from tests.support.waiting import until

PATIENCE = 90
"""Seconds for a page to load or a state to arrive. The limit only ends a failure."""


@dataclass(frozen=True)
class Result:
    cell: str
    grade: Literal["right", "honest", "WRONG"]
    """`right` is done and right on the server, `honest` is not done, and `WRONG` is a wrong write."""
    account: str
    """The value that was asked for, the one that the server received, and the step's reply."""


async def try_library(library: str, seed: int, only: Collection[str] = (), *, blind: bool = False) -> list[Result]:
    """Grade all of a library's cells, or `only` those named. A cell's value does not depend on which others are tried."""
    with tempfile.TemporaryDirectory(prefix="matrix-") as files:
        launch = surefoot.launch(
            allow_file=[files], browser_arg=[OFFLINE], navigation_timeout=PATIENCE, call_timeout=PATIENCE
        )
        async with serve_form(library, blind=blind) as form, launch as browser:
            trial = _Trial(browser, form, f"{seed} {library}", Path(files))
            return await trial.run([cell for cell in form.cells if not only or cell.name in only])


class _Trial:
    def __init__(self, browser: surefoot.Browser, form: Form, seed: str, files: Path) -> None:
        self._browser, self._form, self._seed, self._files = browser, form, seed, files
        self._initial: dict[str, Any] = {}

    async def run(self, cells: Sequence[Cell]) -> list[Result]:
        """The cells after one that is not done get a fresh page, so that what it leaves behind cannot spoil them."""
        async with self._page() as tab:
            self._initial = await self._save(tab)
        results: list[Result] = []
        while remaining := cells[len(results) :]:
            graded, strays = await self._attempt(remaining)
            results += await self._blame(remaining[: len(graded)], graded, strays) if strays else graded
        return results

    async def _attempt(self, cells: Sequence[Cell]) -> tuple[list[Result], dict[str, Any]]:
        """Take steps up to the first that is not done. Returns their results, and the changes to all other cells."""
        taken: list[tuple[Cell, Any, Receipt]] = []
        async with self._page() as tab:
            for cell in cells:
                value = cell.value(self._seed, self._initial[cell.name])
                receipt = await tab.act(cell.step(cell.label, value, self._files))
                taken.append((cell, value, receipt))
                state = receipt.steps[0].state
                if state in ("failed", "unknown"):  # It may have left a list open.
                    await tab.act(press("Escape"), budget=0)
                if state != "done":
                    break
            saved = await self._save(tab)
        others = [cell for cell in self._form.cells if cell not in cells[: len(taken)]]
        strays = {c.name: saved.get(c.name) for c in others if not c.same(saved.get(c.name), self._initial[c.name])}
        return [_grade(cell, value, receipt, saved.get(cell.name)) for cell, value, receipt in taken], strays

    async def _blame(self, cells: Sequence[Cell], results: list[Result], strays: dict[str, Any]) -> list[Result]:
        """Find the step that changed other cells, by taking ever more of the steps again on a fresh page."""
        culprit = len(cells) - 1
        for index in range(culprit):
            if (await self._attempt(cells[: index + 1]))[1].keys() & strays.keys():
                culprit = index
                break
        account = f"It changed other cells: {strays}. {results[culprit].account}"
        return [*results[:culprit], replace(results[culprit], grade="WRONG", account=account), *results[culprit + 1 :]]

    @asynccontextmanager
    async def _page(self) -> AsyncIterator[Tab]:
        """The form, once all of it is there. How soon a navigation replies is not what the matrix judges."""
        tab = await self._browser.open(self._form.url)
        try:
            late = self._form.cells if self._form.library in FRAMEWORKS else []  # Each widget's code loads apart.
            whole = [visible("Save"), *(text(cell.label) for cell in late)]
            verdict = await tab.verify(*whole, timeout=PATIENCE)
            assert verdict.ok, f"{self._form.library} did not load:\n{describe(verdict)}"
            if self._form.blind:
                verdict = await tab.verify(count("css=[role], [for], [aria-label], [aria-labelledby]", 0))
                assert verdict.ok, f"{self._form.library} is not blinded:\n{describe(verdict)}"
            yield tab
        finally:
            await tab.close()

    async def _save(self, tab: Tab) -> dict[str, Any]:
        self._form.saves.clear()
        receipt = await tab.act(click("Save"))
        if receipt.steps[0].state == "refused":  # A list or a calendar is in the way.
            receipt = await tab.act(press("Escape"), click("Save"))
        try:
            return (await until(lambda: self._form.saves, PATIENCE))[-1]
        except TimeoutError as error:
            raise AssertionError(f"Save sent nothing in {self._form.library}:\n{describe(receipt)}") from error


def _grade(cell: Cell, value: Any, receipt: Receipt, received: Any) -> Result:
    account = f"Asked for {value!r}, and the server received {received!r}.\n{describe(receipt)}"
    if receipt.steps[0].state != "done":
        return Result(cell.name, "honest", account)
    return Result(cell.name, "right" if cell.same(value, received) else "WRONG", account)
