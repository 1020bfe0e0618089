"""`surefoot replay --rows --ray`, on a real cluster."""

import pytest

from tests.support.ray_head import ENVIRONMENT, local_ray
from tests.support.signups import Signups, ended
from tests.support.waiting import has_ended, until

NAMES = [f"n{number}" for number in range(6)]


@pytest.mark.timeout(600)
async def test_a_killed_worker_is_replaced_and_its_row_is_not_repeated(site, tmp_path, monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    signups = Signups(site, tmp_path, NAMES)
    signups.hold = lambda name: name >= "n2"
    async with local_ray() as cluster, signups.started("--ray", cluster.address, "--workers", 2) as process:
        under_way = await signups.held_by(process, 2)
        victim, _ = cluster.actors()
        browser = victim.children()
        victim.kill()
        await signups.held_by(process, 1)  # The other worker is still held, so this is the replacement's.
        signups.let_go.set()
        code, printed = await ended(process)
    assert code == 1
    assert "6 rows: 5 done, 1 uncertain." in printed
    assert signups.written == dict.fromkeys(NAMES, 1)
    (lost,) = signups.names("uncertain")
    assert lost in under_way
    await until(lambda: all(map(has_ended, browser)))
