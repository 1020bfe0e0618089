"""Finding a target that no locator matches any more: by its score, then by a model, and otherwise not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from surefoot.cdp.connection import Json
from surefoot.engine.features.finder import Finder
from surefoot.models import Choice, DecisionModel
from surefoot.recipes.format import Target
from surefoot.recipes.healing.candidates import Candidate, attributes, clear_best, family
from surefoot.recipes.healing.locating import candidates
from surefoot.recipes.healing.meaning import Likeness, attribute_words, is_grave, words

_MARGIN = 2.0
_STRANGE, _DOUBTFUL, _ALIKE = range(3)
_OFFERED = 12
_SURE = 0.85
"""The probability that a model must give its choice."""

_TOLD = ("role", "name", "type", "placeholder", "field", "id", "test_id", "href", "row", "section", "before", "after")
_QUESTION = (
    "A recorded browser step used the element `recorded`. The site has since been redesigned. Which option is that "
    "same control, with the same purpose and effect? Choose none if it was removed, or if you are in doubt."
)

Healer = Literal["score", "model", "caller"]


@dataclass(frozen=True, slots=True)
class Survey:
    """Everything on the page that the target could have become."""

    ranked: list[Candidate]
    """Best first."""
    possible: list[Candidate]
    """Those that are neither known to be something else, nor likely to be a look-alike."""

    @classmethod
    async def of(cls, finder: Finder, target: Target) -> "Survey":
        roles = [role for role in family(target.role) if role != "text" or target.role in ("text", "option")]
        found = await candidates(finder, target, "survey", {"roles": roles})
        allowed = [each for each in found if not each.forbidden]
        named = [each for each in allowed if each.likeness >= Likeness.CLOSE]
        possible = [each for each in allowed if not each.may_be_look_alike(named)]
        ranked = sorted(found, key=lambda each: (each.forbidden, -each.score))
        return cls(ranked, sorted(possible, key=lambda each: -each.score))

    def by_score(self) -> Candidate | None:
        """The candidate that is clearly the best, and is good enough in itself."""
        return self._by_name() or self._by_effect()

    def _by_effect(self) -> Candidate | None:
        """The one that does what the target did, unless the target's name has gone to another."""
        if any(each.alike and not each.forbidden and not each.same_effect for each in self.ranked):
            return None
        return clear_best([each for each in self.possible if each.same_effect], _MARGIN)

    def _by_name(self) -> Candidate | None:
        top = max(map(_standing, self.possible), default=0)
        # Only the best names compete: no attribute and no place makes up for a better name elsewhere.
        rivals = [each for each in self.possible if _standing(each) == top]
        convincing = [each for each in rivals if _convincing(each)]
        best = clear_best(convincing, _MARGIN)
        if best and top == _DOUBTFUL and len(rivals) > 1 and not set(best.agreeing) - {"id", "id_tail"}:
            return None  # An id may have been handed on to the other.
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


def _standing(candidate: Candidate) -> int:
    """How well its name stands for the recorded one."""
    if candidate.alike or "href" in candidate.agreeing:
        return _ALIKE
    return _DOUBTFUL if candidate.likeness is Likeness.CLOSE else _STRANGE


def _convincing(candidate: Candidate) -> bool:
    wanted, found = candidate.wanted, candidate.found
    in_place = candidate.same_frame and candidate.same_section and candidate.neighbours == 2
    if not wanted.name:
        return bool(candidate.agreeing) or (in_place and _attribute_recalls(candidate))
    if candidate.likeness is Likeness.OPPOSED:
        return False
    if "#" in found.href and not wanted.href and not candidate.named:
        return False  # A link to the part of the page called "Venue" is not the button "Choose venue".
    if "href" in candidate.disagreeing and candidate.likeness is not Likeness.SAME:
        return False
    standing = _standing(candidate)
    if standing == _ALIKE:
        return candidate.same_frame or bool(candidate.agreeing) or candidate.neighbours == 2
    # An attribute vouches for new words only if it says what the old ones did. `field3` could now be anything.
    recalls = any(attribute_words(value) >= set(words(wanted.name)) for value in attributes(found))
    if standing == _DOUBTFUL:
        firm = bool({"test_id", "field"} & set(candidate.agreeing))
        return not is_grave(wanted.name) and (firm or (in_place and (recalls or bool(candidate.agreeing))))
    if wanted.role in family("button"):
        return False  # A button's words are all that says what it does.
    same_hint = bool(wanted.placeholder) and wanted.placeholder == found.placeholder
    return (recalls and "field" in candidate.agreeing) or (in_place and (recalls or same_hint))


def _attribute_recalls(candidate: Candidate) -> bool:
    """Whether a renamed attribute keeps the words of the old one, as `order-total` does of `total`."""
    was, now = ([*map(attribute_words, attributes(each))] for each in (candidate.wanted, candidate.found))
    return any(old <= new for old in was for new in now)


def _describe(target: Target) -> Json:
    return {key: value for key in _TOLD if (value := getattr(target, key))}
