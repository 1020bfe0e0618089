"""The benchmark's verdicts must be able to go against us."""

import aiohttp

from bench.suite import TASKS
from bench.tasks import Result, judge


async def test_a_task_needs_each_write_once_and_its_download(tmp_path):
    task = TASKS["checkout"]
    async with task.site() as site, aiohttp.ClientSession(site.url.removesuffix("shop")) as http:
        assert (await task.fault(site, None, tmp_path)).startswith("did not write")

        for kind, form in task.writes:
            await http.post(kind, data=form)
        (tmp_path / "receipt.txt").write_bytes(await (await http.get("receipt")).read())
        assert await task.fault(site, None, tmp_path) is None

        kind, form = task.writes[0]
        await http.post(kind, data=form)
        assert task.wrong_writes(site) == [(kind, form)]
        assert (await task.fault(site, None, tmp_path)).startswith("wrote")


def test_each_column_is_held_to_its_own_best_peer_over_tasks_that_both_passed():
    ours = {"a": Result(None, 0, 4, 100, 1.0), "b": Result(None, 0, 4, 100, 1.0)}
    peers = {
        "terse": {"a": Result(None, 0, 8, 200, 9.0), "b": Result(None, 0, 8, 200, 9.0)},
        "quick": {"a": Result(None, 0, 4, 900, 4.0), "b": Result("gave up", 0, 1, 1, 0.1)},
    }
    assert [verdict[1:] for verdict in judge(ours, peers)] == [
        ("2 of 2", True),
        ("0", True),
        ("1.00 × quick", True),
        ("0.50 × terse", False),
        ("0.25 × quick", True),
    ]
