"""Whatever a page holds, a reply keeps to its budget, is valid UTF-8, and says so when it is not whole."""

import re
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from surefoot.render import describe
from surefoot.render.changes import render_changes
from tests.properties.replies import receipts, searches, views
from tests.properties.seeded import any_text, seeded

NO_LIMIT = 10**9
SAYS_CUT = re.compile(r"^Cut: |^Below: more\.|; the best \d+ follow|…$", re.MULTILINE)

texts = st.builds(
    str.__mul__, any_text | st.sampled_from(["word ", "語", "😀", "\x01"]), st.sampled_from([1, 1, 30, 400])
)
budgets = st.integers(500, 7000) | st.integers(1, 500)


def check(whole, text, budget):
    assert len(text.encode()) <= budget  # Half a surrogate pair would raise.
    if text != whole and budget >= 100:
        assert SAYS_CUT.search(text)


@seeded(100)
@given(views(texts, (1, 40)) | searches(texts, (1, 4)), budgets)
def test_a_view_or_a_search_keeps_its_budget(value, budget):
    check(describe(value, NO_LIMIT), describe(value, budget), budget)


@seeded(60)
@given(receipts(texts, (1, 10)), budgets)
def test_a_receipt_keeps_its_budget_and_its_bad_news(receipt, budget):
    text = describe(receipt, budget)
    assert len(text.encode()) <= budget
    if budget >= 500:
        last = receipt.steps[-1]
        assert last.state == "done" or f"\n{len(receipt.steps)} {last.state} click" in f"\n{text}"
        assert receipt.ok or re.search(r"^(\d+ (refused|failed|unknown) |failed: )", text, re.MULTILINE)
    if receipt.before is None:  # Otherwise the changes may rightly give way to a whole view.
        check(describe(receipt, NO_LIMIT), text, budget)


@seeded(50)
@given(views(texts), views(texts), st.booleans(), budgets)
def test_changes_keep_their_budget(before, after, same_lines, budget):
    if same_lines:
        after = replace(after, lines=before.lines, modal=before.modal, dialog=None)
    text = render_changes(before, after, budget)
    if text != describe(after, NO_LIMIT):
        check(render_changes(before, after, NO_LIMIT), text, budget)
    assert len(text.encode()) <= budget
