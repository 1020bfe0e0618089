"""Noting text that is meant for a password, code or card field, before it is typed and even if it never is."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from surefoot.engine.act.attempt import Attempt
from surefoot.engine.driver.page_facts import FieldFacts, Focus
from surefoot.engine.values.redaction import CONCEALED
from surefoot.engine.values.refusals import Refusal
from surefoot.policy.secret_names import is_card, is_typed_secret


@contextmanager
def seeking_field(attempt: Attempt, text: str) -> Iterator[None]:
    """If the step does not find its field, only its target's name can tell what the text was."""
    try:
        yield
    except Refusal:
        if attempt.step.op != "press" and is_typed_secret(target := attempt.step.target or "", text):
            attempt.policy.secrets.typed.add(text, [target], attempt.driver.handle)
        raise


def note_text(attempt: Attempt, facts: FieldFacts | Focus, text: str) -> bool:
    """Says whether it is a secret. If so, the step's result is marked as one whose text is not to be shown."""
    typed, names = attempt.policy.secrets.typed, facts.get("names", [])
    if not (facts.get("secret") or any(is_card(name, text) for name in names)):
        typed.note_plain(text)
        return False
    if attempt.step.op != "press":  # The page tells what single keys add up to.
        typed.add(text, [*names, attempt.step.target or ""], attempt.driver.handle)
    if (control := attempt.control) and not {"password", CONCEALED} & set(control.states):
        attempt.control = replace(control, states=(*control.states, CONCEALED))
    return True
