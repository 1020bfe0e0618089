"""`surefoot replay --rows --ray`, on a real cluster."""

import pytest

from tests.support.command import OFFLINE_FLAG, surefoot
from tests.support.ray_head import ENVIRONMENT, local_ray
from tests.support.signups import Signups, ended
from tests.support.stock import Stock
from tests.support.stockroom import stockroom
from tests.support.waiting import has_ended, until

NAMES = [f"n{number}" for number in range(6)]


@pytest.fixture(scope="module")
async def cluster():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        async with local_ray() as running:
            yield running


@pytest.mark.timeout(600)
async def test_a_killed_worker_is_replaced_and_its_row_is_not_repeated(cluster, site, tmp_path):
    signups = Signups(site, tmp_path, NAMES)
    signups.hold = lambda name: name >= "n2"
    async with signups.started("--ray", cluster.address, "--workers", 2) as process:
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


@pytest.mark.timeout(600)
async def test_workers_share_one_sign_in_and_keep_to_the_limit(cluster, tmp_path):
    async with stockroom("bolts", "nuts", "pins", "rods", "taps") as room:
        room.ends_at = ["GET /items/pins"]
        code = f"open('{room.base}/items/' + vars['item'])\nfill('Count', 7)\nclick('Save')\nsave('last.json', vars)"
        (tmp_path / "job.py").write_text(code)
        (tmp_path / "rows.csv").write_text("\n".join(["item", *room.counts]))
        flags = "--ray", cluster.address, "--workers", 2, "--limit", 4, "--sign-in", room.sign_in_job(tmp_path)
        ran = await surefoot(
            "replay", "job.py", "--rows", "rows.csv", *flags, "--output-dir", tmp_path, OFFLINE_FLAG, cwd=tmp_path
        )
    assert "5 rows: 4 done, 1 pending." in ran.out
    assert sorted(room.written) == ["bolts=7", "nuts=7", "pins=7", "rods=7"]
    assert len(room.tries) == 2
    assert (tmp_path / "last.json").exists()


@pytest.mark.timeout(600)
async def test_workers_make_one_plan_and_keep_to_it(cluster, site, tmp_path):
    stock = Stock(site, 3)
    (tmp_path / "job.py").write_text(f"open('{stock.forms}/' + vars['id']); fill('Price', 5); click('Save')")
    (tmp_path / "rows.csv").write_text("id\n1\n2\n3\n")
    command = "replay", "job.py", "--rows", "rows.csv", "--plan", "p.json", "--ray", cluster.address, OFFLINE_FLAG
    assert "3 records would change" in (await surefoot(*command, "--dry-run", cwd=tmp_path)).out
    stock.items[2]["price"] = "21"
    assert "2 of 3 records written" in (await surefoot(*command, cwd=tmp_path)).out
    assert stock.written == ["K-1", "K-3"]
    assert (tmp_path / "rows.job.changes.csv").read_text().count("accepted") == 2
