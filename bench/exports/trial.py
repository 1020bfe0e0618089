"""One errand: done, saved, replayed and run as two exported tests, each after a reset and before the errand's judge."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from bench.apps.application import PASSWORD
from bench.apps.deployment import Deployment
from bench.apps.errand import Errand
from bench.exports.programs import PROGRAMS, SIGN_INS
from bench.report import progress
from surefoot.errors import InputError
from surefoot.programs import run_program
from surefoot.recipes import Recipe, from_session, replay
from surefoot.recipes.export import export
from tests.support.caller import own_caller
from tests.support.exported import passed, run_exported

_RECIPE = "recipe.json"


@dataclass(frozen=True)
class Trial:
    """Each method gives what went wrong, or an empty text."""

    deployment: Deployment
    errand: Errand
    folder: Path
    """For the recipe, the tests and what Playwright leaves."""

    @property
    def recipe(self) -> Recipe:
        return Recipe.load(self.folder / _RECIPE)

    async def record(self) -> str:
        application = self.deployment.application
        opening = f"open({self.deployment.instance.url + application.entrance!r})"
        code = "\n".join([opening, SIGN_INS.get(application.name, ""), PROGRAMS[self.errand.name]])
        self._begin("recording")
        async with own_caller(secrets=self._secrets()) as caller:
            tab = await caller.browser.open()
            outcome = await run_program(tab, code)
            if not outcome.ok:
                return outcome.text
            try:
                from_session(tab.session).save(self.folder / _RECIPE)
            except InputError as error:
                return f"{error.message}\n{outcome.text}"
        verdict = self.deployment.judge(self.errand, outcome.printed)
        return "" if verdict.passed else f"{verdict}\n{outcome.text}"

    async def replay(self) -> str:
        self._begin("replay")
        async with own_caller(secrets=self._secrets()) as caller:
            run = await replay(await caller.browser.open(), self.recipe)
        return self._judged() if run.ok else str(run.failure)

    async def run_export(self, language: str) -> str:
        self._begin(language)
        (folder := self.folder / language).mkdir(exist_ok=True)
        sources = {"errand": export(self.recipe, language)}
        cases, printed = await run_exported(folder, language, sources, {"SECRET_PASSWORD": PASSWORD})
        return self._judged() if cases and all(map(passed, cases.values())) else printed

    def _begin(self, stage: str) -> None:
        progress(f"{self.errand.name}: {stage}")
        self.folder.mkdir(parents=True, exist_ok=True)
        self.deployment.reset()

    def _judged(self) -> str:
        """A program works out a question's answer, and its recipe holds only the steps. So those must write nothing."""
        verdict = self.deployment.judge(replace(self.errand, answer=None), None)
        return "" if verdict.passed else str(verdict)

    def _secrets(self) -> Path:
        path, origin = self.folder / "secrets.toml", self.deployment.instance.url
        path.write_text(f"[password]\nvalue = {json.dumps(PASSWORD)}\norigins = [{json.dumps(origin)}]\n")
        path.chmod(0o600)
        return path
