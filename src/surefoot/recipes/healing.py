"""Finding a target that no locator matches any more: by its score, then by a model, and otherwise not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.driver import Driver
from surefoot.models import Choice, DecisionModel
from surefoot.recipes.evidence import ATTRIBUTES, Candidate, clear_best, family, namesakes
from surefoot.recipes.format import Target
from surefoot.recipes.locating import candidates
from surefoot.recipes.meaning import Likeness, attribute_words, is_grave, words

_MARGIN = 2.0
_OFFERED = 12
_SURE = 0.85
"""The probability that a model must give its choice."""

_QUESTION = (
    "A recorded browser step used the element `recorded`. The site has since been redesigned. Which option is that "
    "same control, with the same purpose and effect? Choose none if it was removed, or if you are in doubt."
)

Healer = Literal["score", "model", "caller"]


@dataclass(frozen=True, slots=True)
class Survey:
    """Everything on the page that the target could have become, best first."""

    ranked: list[Candidate]

    @classmethod
    async def of(cls, driver: Driver, target: Target) -> "Survey":
        roles = [role for role in family(target.role) if role != "text" or target.role in ("text", "option")]
        found = await candidates(driver, target, "survey", {"roles": roles})
        return cls(sorted(found, key=lambda each: (each.forbidden, -each.score)))

    @property
    def possible(self) -> list[Candidate]:
        allowed = [each for each in self.ranked if not each.forbidden]
        return [each for each in allowed if not each.may_be_look_alike(namesakes(each, allowed[:50]))]

    def by_score(self) -> Candidate | None:
        """The candidate that is clearly the best, and is good enough in itself."""
        convincing = [each for each in self.possible if _convincing(each)]
        best = clear_best(convincing, _MARGIN)
        # A better name that was ruled out only by its place may be the target, moved. That is doubt enough.
        if (
            best
            and not best.agreeing
            and any(not each.forbidden and each.likeness > best.likeness for each in self.ranked)
        ):
            return None
        return best

    async def by_model(self, decider: DecisionModel, op: str, scrub: Callable[[Json], Json]) -> Candidate | None:
        """A model sees only what no rule forbids, so it can be wrong only where the rules know nothing."""
        offered = {f"c{number}": each for number, each in enumerate(self.possible[:_OFFERED], 1)}
        if not offered:
            return None
        described = {label: _describe(each.found) for label, each in offered.items()}
        state = scrub({"step": op, "recorded": _describe(self.ranked[0].wanted), "options": described})
        options = dict.fromkeys(offered) | {"none": "None of these is the recorded control"}
        answer = (await decider.decide(state, {"target": Choice(_QUESTION, options)})).choices["target"]
        chosen = offered.get(answer.choice) if answer.probabilities[answer.choice] >= _SURE else None
        twins = list(described.values()).count(described.get(answer.choice, {}))
        return chosen if twins == 1 else None  # Between two that it cannot tell apart, its choice is a guess.


def _convincing(candidate: Candidate) -> bool:
    wanted, found = candidate.wanted, candidate.found
    in_place = candidate.neighbours + candidate.same_section >= 2 and candidate.same_frame
    if not wanted.name:
        return bool(candidate.agreeing) or (_attribute_recalls(candidate) and in_place)
    if candidate.likeness is Likeness.SAME:
        return candidate.same_frame or bool(candidate.agreeing) or candidate.neighbours == 2
    if "href" in candidate.disagreeing:
        return False
    # An attribute vouches for new words only if it says what the old ones did. `field3` could now be anything.
    meaningful = any(attribute_words(getattr(found, key)) >= set(words(wanted.name)) for key in ATTRIBUTES)
    vouched = "href" in candidate.agreeing or (meaningful and bool(candidate.agreeing))
    if candidate.likeness is Likeness.CLOSE:
        alike = (wanted.tag, wanted.type) == (found.tag, found.type)
        return vouched or (not is_grave(wanted.name) and (bool(candidate.agreeing) or (in_place and alike)))
    same_hint = bool(wanted.placeholder) and wanted.placeholder == found.placeholder
    return vouched or ((meaningful or same_hint) and candidate.neighbours == 2 and in_place)


def _attribute_recalls(candidate: Candidate) -> bool:
    """Whether a renamed attribute keeps the words of the old one, as `order-total` does of `total`."""
    was, now = (
        [attribute_words(value) for key in ATTRIBUTES if (value := getattr(target, key))]
        for target in (candidate.wanted, candidate.found)
    )
    return any(old <= new for old in was for new in now)


def _describe(target: Target) -> Json:
    told = (
        "role",
        "name",
        "type",
        "placeholder",
        "field",
        "id",
        "test_id",
        "href",
        "row",
        "section",
        "before",
        "after",
    )
    return {key: value for key in told if (value := getattr(target, key))}
