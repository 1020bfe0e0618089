"""The operator's job for signing in: a program or a recipe."""

from surefoot import sdk
from surefoot.engine.browser.browser import Browser
from surefoot.engine.browser.session import Session
from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.sign_ins import SignInFailed, SignIns
from surefoot.engine.features.write_watch import WriteWatch
from surefoot.errors import InputError, SurefootError
from surefoot.programs.report import problem_text
from surefoot.programs.saved import SavedProgram, is_program
from surefoot.programs.unattended import run_saved
from surefoot.recipes.format import Recipe, filled_in
from surefoot.recipes.replaying.replay import require_secrets
from surefoot.recipes.replaying.running import replay
from surefoot.recipes.report import run_lines


class SignInJob:
    """The file is read once, and what is wrong with it is said before any wall comes up."""

    def __init__(self, browser: Browser) -> None:
        path = browser.settings.sign_in
        assert path
        self._browser = browser
        try:
            self._job = SavedProgram.load(path) if is_program(path) else Recipe.load(path)
            values = self._job.values({})
            if isinstance(self._job, Recipe):
                require_secrets(self._job.steps, browser.secrets.aliases)
                self.first_url = getattr(filled_in(self._job.steps[0], values), "url", None) or ""
            else:
                self.first_url = self._job.first_url
        except InputError as error:
            raise InputError(error.code, f"The job of --sign-in cannot run. {error.message}", **error.data) from error

    async def run(self, session: Session) -> None:
        await sign_in(self._browser, session, self._job)


async def sign_in(browser: Browser, session: Session, job: Recipe | SavedProgram) -> None:
    """Run the job in a tab of its own in the session. Raises `SignInFailed`."""
    try:
        async with browser.feature(SignIns).own_tab(session) as tab:
            await _run(browser, tab, job)
    except SurefootError as error:
        raise SignInFailed(browser.secrets.redact(f"The sign-in job failed: {error.message}")) from error


async def _run(browser: Browser, tab: Tab, job: Recipe | SavedProgram) -> None:
    watch = WriteWatch(browser, tab)
    if isinstance(job, Recipe):
        run = await replay(sdk.public_tab(browser, tab), job)
        fault, tab = next(run_lines(run)) if run.failure else "", sdk.engine_tab(run.tab)
    else:
        ran = await run_saved(job, browser, tab, {}, watch)
        fault, tab = problem_text(ran.failure) if ran.failure else "", ran.tab
    if fault or (fault := await watch.still_signed_out(tab)):
        raise SignInFailed(fault)
