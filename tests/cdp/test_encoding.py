"""What every transport carries alike."""

import asyncio

import pytest


@pytest.mark.every_transport
async def test_half_a_surrogate_pair_becomes_a_replacement_character_both_ways(caller, site):
    await caller.open(site.page(""))
    async with asyncio.timeout(20):
        assert await caller.run(r"['a\ud83d', '😀']") == ["a\ufffd", "😀"]
        assert await caller.run("'b\ud83d'.charCodeAt(1)") == 0xFFFD
