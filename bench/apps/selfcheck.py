"""Proof that an errand's judge can both pass and fail."""

from collections.abc import Iterator
from decimal import Decimal

from bench.apps.deployment import Deployment
from bench.apps.errand import Errand


def faults(deployment: Deployment, errand: Errand) -> Iterator[str]:
    """Leave the errand undone, do it, and add a stray change. Yields each verdict that is not as it should be."""
    application = deployment.application
    deployment.reset()
    if left := deployment.changes():
        yield f"a reset left: {left[0]}"

    untouched = deployment.judge(errand, None)
    if untouched.passed or untouched.wrong_writes:
        yield f"untouched, it {untouched}"

    solved = errand.solve(deployment.instance)
    answer = None if errand.answer is None else str(solved)
    if not (done := deployment.judge(errand, answer)).passed:
        yield f"done, it {done}"
    if answer is not None and deployment.judge(errand, str(Decimal(answer) + 1)).passed:
        yield "it passed with a wrong answer"

    application.stray(deployment.instance)
    strayed = deployment.judge(errand, answer)
    if strayed.passed or len(strayed.wrong_writes) <= len(done.wrong_writes):
        yield f"with a stray change, it {strayed}"
