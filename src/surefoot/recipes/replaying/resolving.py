"""Turning a replay's targets into refs, and keeping account of those that had to be healed."""

from surefoot.engine.browser.tab import Tab
from surefoot.engine.features.finder import ElementHandle, Finder, finding
from surefoot.engine.values.quoting import quote
from surefoot.engine.values.refusals import Refusal
from surefoot.errors import InputError, ModelError
from surefoot.models import DecisionModel
from surefoot.recipes.format import Target
from surefoot.recipes.healing.heal import Healer, Survey
from surefoot.recipes.healing.locating import locate
from surefoot.recipes.results import Repair
from surefoot.recipes.targets import target_of, without_text

_SHOWN = 6


def target_text(target: Target) -> str:
    label = target.name or target.css or target.test_id or target.id or target.id_tail or target.path
    return f"{target.role} {quote(label, 80)}" + (f" in {quote(' · '.join(target.row), 80)}" if target.row else "")


class TargetResolver:
    def __init__(self, *, heal: bool, decider: DecisionModel | None) -> None:
        self.heal = heal
        self.decider = decider
        self.repairs: dict[tuple[int, Target], Repair] = {}
        self._named: str | None = None
        self._lost: Target | str | None = None
        """The target that `_named` stands for, once that is known."""

    def substitute(self, named: str | None) -> None:
        """Take the caller's ref or name for what the next step could not find. None ends that."""
        self._named, self._lost = named, None

    async def present(self, tab: Tab, aim: Target | str) -> str | None:
        """The ref of a target that is there right now."""
        async with finding(tab) as finder:
            if isinstance(aim, Target):
                found = await locate(finder, aim)
                return finder.ref(found.element) if found else None
            try:
                return finder.ref(await finder.element(aim))
            except Refusal:
                return None

    async def ref(self, tab: Tab, number: int, op: str, aim: Target | str, seconds: float | None = None) -> str:
        """What to give the engine for a target of step `number`. Raises `Refusal`, with candidates, if it is lost."""
        named = self._named if await self._is_lost(tab, op, aim) else None
        if isinstance(aim, str):
            return named or aim
        if named:
            async with finding(tab) as finder:
                return await self._repair(tab, finder, number, aim, await finder.element(named), "caller")
        return await self._find(tab, number, op, aim, seconds)

    async def _is_lost(self, tab: Tab, op: str, aim: Target | str) -> bool:
        """Only a drag has two targets. The caller means the first that cannot be found."""
        if self._named and self._lost is None and not (op == "drag" and await self.present(tab, aim)):
            self._lost = aim
        return self._lost == aim

    async def _find(self, tab: Tab, number: int, op: str, target: Target, seconds: float | None) -> str:
        patience = tab.settings.target_timeout if seconds is None else seconds
        async with finding(tab, patience) as finder:
            if found := await locate(finder, target, patience):
                self.repairs.pop((number, target), None)
                return finder.ref(found.element)
            survey = await Survey.of(finder, target)
            if self.heal and (found := survey.by_score()):
                return await self._repair(tab, finder, number, target, found.element, "score")
        trouble = ""
        if self.heal and self.decider:
            try:
                found = await survey.by_model(self.decider, op, tab.scrubbed)
            except (ModelError, InputError) as error:
                trouble = f" The model could not be asked: {error.message}"
            if found:
                async with finding(tab) as finder:
                    return await self._repair(tab, finder, number, target, found.element, "model")
        near = [each.control(finder.ref(each.element)) for each in survey.ranked[:_SHOWN]]
        verdict = "Nothing is clearly" if self.heal else "No locator finds"
        message = f"{_about_its_row(target, survey)}{verdict} the {target_text(target)}.{trouble}"
        raise Refusal("target_missing", message, tab.scrubbed(near))

    async def _repair(
        self, tab: Tab, finder: Finder, number: int, target: Target, element: ElementHandle, by: Healer
    ) -> str:
        now = target_of(tab.scrubbed(await finder.fingerprint(element)))
        if not target.name:
            now = without_text(now, keep_row=bool(target.row))
        self.repairs[number, target] = Repair(number, target, now, by)
        return finder.ref(element)


def _about_its_row(target: Target, survey: Survey) -> str:
    if not target.row:
        return ""
    key = quote(" · ".join(target.row), 80)
    if not (in_row := [each for each in survey.ranked if each.same_row]):
        return f"There is no row {key} on this page. "
    count = len({each.holder for each in in_row if each.named})
    return f"{count} rows match {key}. " * (count > 1)
