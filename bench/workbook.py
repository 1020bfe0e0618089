"""A new user's job in Redmine, from the shell: record once, run over a workbook, and change some by a program."""

import asyncio
import csv
import os
import tempfile
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

import openpyxl

from bench.apps import catalogue, sqlite
from bench.apps.application import PASSWORD, USER, Instance
from bench.apps.deployment import Deployment
from bench.packages import count_tokens
from bench.report import machine, print_table, progress
from tests.support import command
from tests.support.waiting import until

_FLAGS = ("--secrets", "secrets.toml", "--output-dir", ".", command.OFFLINE_FLAG)
_EXAMPLE = {"subject": "Paint the gangway", "tracker": "Feature", "due": "2031-05-04", "hours": "2.5"}
_INVALID = 10
_CHANGED = 20
_PROGRAM = """\
open(vars["site"] + "/login"); fill("Login", vars["user"]); fill("Password", secret="password"); press("Enter")
wanted = vars["subjects"].split(";")
open("/projects/ferry/issues")
links_to = []
while True:
    links_to += [link["url"] for link in links() if link["text"] in wanted]
    if not exists("Next »"):
        break
    click("Next »")
for link in links_to:
    open(link + "/edit"); select("Priority", "Urgent"); click("Submit"); expect("text", "Successful update")
"""


def main(*, rows: int = 200, workers: int = 4) -> None:
    """Record "create an issue", run it over a workbook with a kill half-way, and judge by the database.

    Parameters
    ----------
    rows
        How many rows, of which ten are invalid.
    workers
        How many run at once.
    """
    (redmine,) = catalogue.applications(["redmine"])
    deployment = Deployment(redmine, f"workbook-{os.getpid()}")
    with tempfile.TemporaryDirectory(prefix="bench-", ignore_cleanup_errors=True) as scratch:
        os.environ["SUREFOOT_HOME"] = f"{scratch}/home"
        try:
            deployment.start()
            asyncio.run(_measure(Path(scratch), deployment.instance, rows, workers))
        finally:
            deployment.stop()


async def _measure(folder: Path, site: Instance, count: int, workers: int) -> None:
    (folder / "secrets.toml").write_text(f'[password]\nvalue = "{PASSWORD}"\norigins = ["{site.url}"]\n')
    first, second = await _record(folder, site), await _do_again(folder, site)
    invalid = _write_workbook(folder / "issues.xlsx", count)
    results = await _run_with_a_kill(folder, site, count, workers)
    made = Counter(row["subject"] for row in sqlite.rows(site, "select subject from issues"))
    by_status = {
        status: [row for row in results if row["status"] == status] for status in ("done", "failed", "uncertain")
    }
    wanted = [row["Subject"] for row in by_status["done"]][:: len(by_status["done"]) // _CHANGED][:_CHANGED]
    faults = {
        "Done, and not there exactly once": sum(made[row["Subject"]] != 1 for row in by_status["done"]),
        "Failed, and there": sum(made[row["Subject"]] > 0 for row in by_status["failed"]),
        "Valid, and failed": sum(row["Subject"] not in invalid for row in by_status["failed"]),
        "Uncertain, beyond one for each worker": max(0, len(by_status["uncertain"]) - workers),
        "Invalid, and without Redmine's message": sum(
            invalid.get(row["Subject"], "") not in row["error"] for row in results
        ),
        "Wrongly changed or left by the program": len(await _change(folder, site, wanted) ^ set(wanted)),
    }
    figures = {status.capitalize(): len(found) for status, found in by_status.items()}
    print(f"{machine()}. {count} rows on {workers} workers, killed once.\n")
    print_table([("Rows", "Count"), *((name, str(number)) for name, number in (figures | faults).items())])
    costs = {"The first time": first, "The second time": second}
    print_table(
        [
            ("One issue", "Calls", "Tokens read"),
            *((name, str(len(each)), str(sum(count_tokens(each)))) for name, each in costs.items()),
        ]
    )
    if any(faults.values()) or sum(figures.values()) != count:
        raise SystemExit(1)


async def _run(folder: Path, *arguments: str, stdin: str = "") -> str:
    ran = await command.surefoot(*arguments, cwd=folder, stdin=stdin.encode())
    if ran.code:
        raise SystemExit(f"surefoot {arguments[0]} exited with {ran.code}.")
    return str(ran.out)


async def _record(folder: Path, site: Instance) -> list[str]:
    """The replies that it took."""
    fields = {"Subject": "subject", "Due date": "due", "Estimated time": "hours"}
    fills = [f"fill '{label}' '{_EXAMPLE[name]}'" for label, name in fields.items()]
    try:
        replies = [
            await _run(folder, "open", f"{site.url}/login", *_FLAGS),
            await _run(folder, "act", f"fill Login {USER}", "fill Password --secret password", "click Login"),
            await _run(folder, "open", f"{site.url}/projects/ferry/issues/new"),
            await _run(
                folder, "act", f"select Tracker {_EXAMPLE['tracker']}", *fills, "click Create", "--expect", "created"
            ),
        ]
        await _run(folder, "save", "create.json", *(f"{name}={value}" for name, value in _EXAMPLE.items()))
    finally:
        await _run(folder, "close")
    return replies


async def _do_again(folder: Path, site: Instance) -> list[str]:
    """In a new session, which has only the first reply to tell it of the recipe."""
    try:
        opened = await _run(folder, "open", f"{site.url}/login", *_FLAGS)
        if "create.json" not in opened:
            raise SystemExit("The site's first view does not name the recipe.")
        code = f"print(recipe('create.json', **{_EXAMPLE | {'subject': 'Oil the winch'}!r}))"
        return [opened, await _run(folder, "program", "-", stdin=code)]
    finally:
        await _run(folder, "close")


def _write_workbook(path: Path, count: int) -> dict[str, str]:
    """Gives what Redmine says of each invalid row, by its subject."""
    book, invalid = openpyxl.Workbook(), {}
    sheet = book.worksheets[0]
    sheet.append(["Work for the spring"])
    sheet.append(["Subject", "Tracker", "Due", "Hours"])
    for number in range(1, count + 1):
        subject, hours = f"Check buoy {number}", number / 4 if number % 7 else None
        if number % (count // _INVALID) == count // _INVALID // 2:
            hours, invalid[subject] = -number, "Estimated time is invalid"
        sheet.append([subject, ("Bug", "Feature", "Support")[number % 3], date(2031, 1, 1) + timedelta(number), hours])
    book.save(path)
    return invalid


async def _run_with_a_kill(folder: Path, site: Instance, count: int, workers: int) -> list[dict[str, str]]:
    def made() -> int:
        return int(sqlite.value(site, "select count(*) from issues where subject like 'Check buoy %'"))

    arguments = ("replay", "create.json", "--rows", "issues.xlsx", "--workers", str(workers), *_FLAGS)
    async with command.started(*arguments, cwd=folder) as process:
        await until(lambda: made() >= count // 2 or process.returncode is not None, 3600)
        if process.returncode is not None:
            raise SystemExit(f"The run ended early: {await process.communicate()}")
        process.kill()
    progress(f"Killed after {made()} issues.")
    await command.surefoot(*arguments, "--resume", cwd=folder)
    return list(csv.DictReader((folder / "issues.create.results.csv").read_text(encoding="utf-8-sig").splitlines()))


async def _change(folder: Path, site: Instance, subjects: list[str]) -> set[str]:
    """Gives the subjects of all that are urgent afterwards."""
    (folder / "urgent.py").write_text(_PROGRAM, encoding="utf-8")
    values = {"site": site.url, "user": USER, "subjects": ";".join(subjects)}
    await _run(folder, "replay", "urgent.py", *(f"--var={name}={value}" for name, value in values.items()), *_FLAGS)
    urgent = "select subject from issues where priority_id in (select id from enumerations where name = 'Urgent')"
    return {row["subject"] for row in sqlite.rows(site, urgent)}
