"""Whatever a release offered is still offered."""

import pytest

from tests.compatibility import listing


@pytest.mark.parametrize("part", listing.PARTS)
async def test_nothing_that_a_release_offered_has_gone(part, tmp_path):
    now = await listing.current(part, tmp_path)
    broken = [
        f"{release.name}: {each}"
        for release in listing.releases()
        for each in listing.broken(listing.pinned(release, part), now)
    ]
    assert not broken, "\n".join(broken)


def test_the_first_release_is_pinned():
    assert "0.1.0" in [release.name for release in listing.releases()]


def test_only_a_lost_offer_or_a_new_demand_breaks_a_listing():
    then = {("fill", "takes text"), ("fill", "requires text")}
    freer = {("fill", "takes text"), ("fill", "takes role"), ("paste", "requires text")}
    assert listing.broken(then, freer) == []
    assert listing.broken(then, {("fill", "requires role")}) == ["Gone: fill: takes text", "New: fill: requires role"]
