"""Whatever the pager, and however rows move after a write, each chosen record is acted on exactly once."""

import os
import random

import pytest

from tests.support.tickets import KINDS, Tickets

SEEDS = range(2 * len(KINDS) * int(os.environ.get("PROPERTY_EFFORT", "1")))


@pytest.mark.parametrize("seed", SEEDS)
async def test_each_chosen_record_is_acted_on_exactly_once(caller, site, seed):
    chance, kind = random.Random(seed), KINDS[seed % len(KINDS)]
    size, after = chance.choice((2, 3, 5)), chance.choice(("stays", "leaves", "leaves", "sinks", "arrives"))
    count = chance.randint(size + 1, 4 * size)
    start = 1 if kind in ("more", "endless") else chance.choice((1, 99))
    tickets = Tickets(site, kind, count, size, after, start)
    every = [each["Id"] for each in tickets.all]
    chosen = [each for each in every if chance.random() < 0.35]
    order = chance.choice(("found", "reversed(found)"))
    print(kind, count, size, after, start, chosen, order)
    reply = await caller.call(
        "program",
        code=f"""open({tickets.url!r})
found = rows(all=True)
for row in {order}:
    if row['Id'] in {chosen}: click('Close', row=row)
[row['Id'] for row in found]""",
    )
    await caller.workspace.programs.close()
    assert not reply.is_error and reply.value.value == every
    assert sorted(tickets.closed) == sorted(chosen)
