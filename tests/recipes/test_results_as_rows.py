"""Which rows of a results file run, and which apostrophes are typed."""

import pytest

from surefoot.errors import InputError
from surefoot.rows import read_rows
from tests.support.command import OFFLINE_FLAG, surefoot

RESULTS = "row,status,error,name\n1,done,,Ada\n2,failed,no,Bo\n3,uncertain,cut,Cy\n4,pending,,Di\n"


@pytest.fixture
def names(tmp_path):
    def read(content, **options):
        (tmp_path / "rows.csv").write_bytes(content.encode())
        return [row.values["name"] for row in read_rows(tmp_path / "rows.csv", ["name"], **options)]

    return read


def test_done_and_uncertain_rows_run_only_when_asked_for(names):
    notes = []
    assert names(RESULTS, notify=notes.append) == ["Bo", "Di"]
    assert "do not run: 1 done, 1 uncertain" in notes[0] and "--status done" in notes[0]
    assert names(RESULTS, statuses=["done", "uncertain"]) == ["Ada", "Cy"]


@pytest.mark.parametrize(
    "content",
    [
        "row,status,error,name\n1,done,,Ada\n,,,Bo\n",
        "row,status,error,name\n1,Done,,Ada\n2,,,Bo\n",
        "name,error,status,row\nAda,,done,1\nBo,no,failed,2\n",
        "row,status,name\n1,done,Ada\n2,failed,Bo\n",
    ],
)
def test_an_edited_results_file_is_still_one(names, content):
    assert names(content) == ["Bo"]


def test_other_files_with_a_status_run_whole(names):
    assert names("name,status\nAda,done\nBo,failed\n") == ["Ada", "Bo"]
    assert names("row,status,error,name\n1,open,,Ada\n") == ["Ada"]


@pytest.mark.parametrize(
    ("content", "statuses", "reason"),
    [
        (RESULTS + "5,sent,,Ed\n", [], 'line 6 has the status "sent"'),
        (RESULTS, ["all"], "--status takes done"),
        ("name\nAda\n", ["done"], "not a results file"),
    ],
)
def test_what_is_in_doubt_stops_the_run(names, content, statuses, reason):
    with pytest.raises(InputError, match=reason):
        names(content, statuses=statuses)


def test_only_an_apostrophe_that_may_be_ours_is_taken_off(names):
    content = "name\n'+47\n't Hooft\n''@ada\n"
    assert names("\ufeff" + content) == ["+47", "'t Hooft", "'@ada"]
    assert names(content) == ["'+47", "'t Hooft", "''@ada"]


async def test_the_done_rows_of_one_job_feed_another(site, tmp_path):
    page = site.page("<input aria-label=Name id=n><button onclick=hit(n.value)>Send</button>")
    (tmp_path / "job.py").write_text(f"open({page!r})\nfill('Name', vars['name'])\nclick('Send')\n")
    (tmp_path / "rows.csv").write_text(RESULTS)
    ran = await surefoot("replay", "job.py", "--rows", "rows.csv", "--status", "done", OFFLINE_FLAG, cwd=tmp_path)
    assert (ran.code, site.hits) == (0, ["Ada"])
    command = "replay", "job.py", "--rows", "rows.job.results.csv", "--results", "out.csv", OFFLINE_FLAG
    again = await surefoot(*command, cwd=tmp_path)
    assert (again.code, site.hits) == (1, ["Ada"]), again.err
    assert "--status done" in again.err
    assert (tmp_path / "out.csv").read_text(encoding="utf-8-sig").startswith("row,status")
    assert again.out.startswith("No row was run.")
    assert (await surefoot(*command, "--status", "done", cwd=tmp_path)).code == 0 and site.hits == ["Ada"] * 2
