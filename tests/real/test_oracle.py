from bench.oracle import measure


async def test_the_view_agrees_with_the_accessibility_tree():
    total = await measure(sample=40)
    assert total.visible > 300
    assert len(total.missing) <= 0.01 * total.visible, total.missing
    assert len(total.misnamed) <= 0.02 * total.named, total.misnamed
    assert total.falsely_covered == []
