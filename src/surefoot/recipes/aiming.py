"""Turning a replay's targets into refs, and keeping account of those that had to be healed."""

from surefoot.engine import targets
from surefoot.engine.journal import fingerprint
from surefoot.engine.problems import Refusal
from surefoot.engine.refs import Element
from surefoot.engine.tab import Tab
from surefoot.engine.wording import quote
from surefoot.errors import InputError, ModelError
from surefoot.models import DecisionModel
from surefoot.recipes.format import Target
from surefoot.recipes.healing import Healer, Survey
from surefoot.recipes.locating import locate
from surefoot.recipes.results import Repair
from surefoot.recipes.targets import target_of, without_text

_SHOWN = 6


def target_text(target: Target) -> str:
    label = target.name or target.css or target.test_id or target.id or target.id_tail or target.path
    return f"{target.role} {quote(label, 80)}" + (f" in {quote(' · '.join(target.row), 80)}" if target.row else "")


class Aimer:
    def __init__(self, *, heal: bool, decider: DecisionModel | None) -> None:
        self.heal = heal
        self.decider = decider
        self.repairs: dict[tuple[int, Target], Repair] = {}
        self.named: str | None = None
        """What the caller says the next missing target is."""

    async def present(self, tab: Tab, target: Target) -> str | None:
        """The ref of a target that is there right now."""
        async with tab.call() as driver:
            found = await locate(driver, target)
            return driver.refs.name(found.element) if found else None

    async def ref(self, tab: Tab, number: int, op: str, target: Target, seconds: float | None = None) -> str:
        """The ref of step `number`'s target. Raises `Refusal`, with candidates, if there is none."""
        settings = tab.driver.settings
        patience = settings.target_timeout if seconds is None else seconds
        async with tab.call(seconds=patience + settings.call_timeout) as driver:
            # What the caller names is meant for this target, unless this is the end of a drag that can be found.
            found = None if self.named and op != "drag" else await locate(driver, target, 0 if self.named else patience)
            if found:
                self.repairs.pop((number, target), None)
                return driver.refs.name(found.element)
            if self.named:
                named, self.named = self.named, None
                return await self._repair(tab, number, target, (await targets.locate(driver, named)).element, "caller")
            survey = await Survey.of(driver, target)
            if self.heal and (found := survey.by_score()):
                return await self._repair(tab, number, target, found.element, "score")
        trouble = ""
        if self.heal and self.decider:
            try:
                found = await survey.by_model(self.decider, op, tab.scrubbed)
            except (ModelError, InputError) as error:
                trouble = f" The model could not be asked: {error.message}"
            if found:
                async with tab.call():
                    return await self._repair(tab, number, target, found.element, "model")
        near = [each.control(tab.driver.refs.name(each.element)) for each in survey.ranked[:_SHOWN]]
        verdict = "Nothing is clearly" if self.heal else "No locator finds"
        raise Refusal("target_missing", f"{verdict} the {target_text(target)}.{trouble}", tab.scrubbed(near))

    async def _repair(self, tab: Tab, number: int, target: Target, element: Element, by: Healer) -> str:
        now = target_of(tab.scrubbed(await fingerprint(tab.driver, element)))
        if not target.name:
            now = without_text(now, keep_row=bool(target.row))
        self.repairs[number, target] = Repair(number, target, now, by)
        return tab.driver.refs.name(element)
