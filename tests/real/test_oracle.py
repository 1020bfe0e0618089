from tests.support.oracle import measure


async def test_the_view_agrees_with_the_accessibility_tree():
    total = await measure(sample=150)
    assert total.visible > 300
    assert len(total.missing) <= 0.01 * total.visible, total.missing
    # Chromium applies `text-transform`. The view keeps the author's letter case, which takes fewer tokens.
    misnamed = [(theirs, ours) for theirs, ours in total.misnamed if theirs.casefold() != ours.casefold()]
    assert len(misnamed) <= 0.02 * total.named, misnamed
    assert total.falsely_covered == []
