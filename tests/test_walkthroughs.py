"""Follows each walk-through as a reader does, straight from its Markdown."""

import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.caller import OFFLINE
from tests.support.command import surefoot
from tests.support.helpdesk import serve_helpdesk
from tests.support.markdown import blocks

DOCS = Path(__file__).parent.parent / "docs"


class Reader:
    """Runs each `sh` block, whose whole output is the `text` block after it.

    Any other block is about the file that was last named before it: a change to make, a file to save, or how it begins.
    """

    def __init__(self, desk, folder, home):
        self.desk, self.folder = desk, folder
        self.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "SUREFOOT_HOME": str(home),
            "SUREFOOT_BROWSER_ARG": json.dumps([OFFLINE]),
        }

    async def run(self, commands):
        return await surefoot(f"exec 2>&1\n{commands}", program=("sh", "-c"), cwd=self.folder, env=self.env)

    async def follow(self, page):
        remaining = iter(blocks(DOCS / page))
        for block in remaining:
            text = self.desk.moved(block.text)
            if block.language == "sh":
                printed = (await self.run(text)).out.replace(str(self.folder), "~/helpdesk")
                assert steady(printed) == steady(self.desk.moved(next(remaining).text))
                continue
            file = self.folder / re.findall(r"`([\w.-]+)`", block.lead)[-1]
            if block.language == "diff":
                change(file, text)
            elif "Save this as" in block.lead:
                file.write_text(text, encoding="utf-8")
            else:
                assert file.read_text(encoding="utf-8-sig").startswith(f"{text}\n")


def steady(output):
    """Without the times, which differ from run to run."""
    return re.sub(r"\b\d+\.\d s\b", "some s", output).splitlines()


def change(file, diff):
    old, new = ("\n".join(line[1:] for line in diff.splitlines() if line[0] != sign) for sign in "+-")
    source = file.read_text(encoding="utf-8")
    assert source.count(old) == 1
    file.write_text(source.replace(old, new), encoding="utf-8")


@pytest.fixture
async def reader(tmp_path):
    folder = tmp_path.resolve() / "helpdesk"
    async with serve_helpdesk(folder) as desk:
        reader = Reader(desk, folder, tmp_path / "home")
        yield reader
        await reader.run("surefoot close")


async def test_check_your_app(reader):
    script = reader.folder / "board.js"
    faulty = script.read_bytes()
    await reader.follow("check-your-app.md")
    script.write_bytes(faulty)
    again = await reader.run("surefoot replay board.json --check-timeout 0.3")
    assert again.code == 1 and "could not be loaded" in again.out


async def test_fill_from_a_spreadsheet(reader):
    before = len(await reader.desk.tickets())
    await reader.follow("fill-from-a-spreadsheet.md")
    made = [",".join((each["subject"], each["email"], each["priority"])) for each in await reader.desk.tickets()]
    _, *rows = (reader.folder / "tickets.csv").read_text(encoding="utf-8").splitlines()
    assert sorted(made[before:]) == sorted(["Squeaky door,eli@example.com,Low", *rows])


async def test_gather_a_list(reader):
    await reader.follow("gather-a-list.md")
    _, *rows = (reader.folder / "urgent.csv").read_text(encoding="utf-8-sig").splitlines()
    urgent = [each for each in await reader.desk.tickets() if each["priority"] == "High"]
    assert rows == [f"{each['number']},{each['subject']},{each['email']}" for each in urgent]


async def test_a_plan_is_run_and_undone(reader):
    before = await reader.desk.tickets()
    await reader.follow("plans.md")
    assert await reader.desk.tickets() == before
    assert (reader.folder / "plan.changes.csv").read_text(encoding="utf-8").count("High") == 3
