"""Whole tasks with one model at the controls of each product in turn, through that product's own tool list."""

import itertools
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from bench.client import Failure
from bench.piloted.errands import miniwob, task_file
from bench.piloted.pilot import Flight, fly
from bench.piloted.servers import SERVERS, Server
from bench.report import choose, machine, print_table, progress
from bench.suite import TASKS
from bench.suite.task import Errand
from bench.suite.transcripts import write_transcript
from surefoot.errors import SurefootError
from surefoot.models import Models, TextModel
from surefoot.settings import load_settings
from surefoot.storage import write_atomic

RESULTS_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Piloting:
    model: str
    """The model that drives every product, as provider:name."""
    endpoint: str | None = None
    """The base URL of the model's API."""
    suite: str = "own"
    """The tasks: own, miniwob, or the path of a file in WebVoyager's format, whose answers are not judged."""
    turns: int = 40
    """The most replies of the model to one task."""
    results: Path = Path("build/model-results.json")
    """The file that keeps each answer and verdict, as soon as there is one."""


@dataclass(frozen=True)
class Record:
    task: str
    product: str
    answer: str | None
    fault: str | None
    judged: bool
    wrong_writes: int
    calls: int
    tokens: int | None
    """All that the model read and wrote, over all its turns. None if its provider did not say."""
    seconds: float

    def __str__(self) -> str:
        verdict = "failed" if self.fault else "passed" if self.judged else "answered"
        return f"{verdict}: {self.calls} / {'?' if self.tokens is None else f'{self.tokens:,}'} / {self.seconds:.1f}"


async def run_with_model(
    options: Piloting, only: Sequence[str] | None, browser: Path, transcripts: Path | None
) -> None:
    try:
        suite = _suite(options.suite)
        products, tasks = choose(only, SERVERS, suite)
        async with Models.from_settings(load_settings(model=options.model, endpoint=options.endpoint)) as models:
            model = models.planner
            records: list[Record] = []
            _save(options, records)  # A file that cannot be written should show before anything is spent.
            for task, product in itertools.product(tasks, products):
                record, flight = await attempt(model, SERVERS[product], suite[task], browser, options.turns)
                records.append(record)
                _save(options, records)
                progress(f"{task}, {product}: {record}" + (f": {record.fault}" if record.fault else ""))
                if transcripts:
                    write_transcript(transcripts, task, product, flight.transcript)
    except SurefootError as error:
        raise SystemExit(error.message) from error
    _report(options, products, tasks, records)


def _suite(name: str) -> Mapping[str, Errand]:
    return TASKS if name == "own" else miniwob() if name == "miniwob" else task_file(Path(name))


def _save(options: Piloting, records: list[Record]) -> None:
    stored = {"version": RESULTS_VERSION, "model": options.model, "records": list(map(asdict, records))}
    write_atomic(options.results, json.dumps(stored, indent=2, ensure_ascii=False) + "\n")


def _report(options: Piloting, products: list[str], tasks: list[str], records: list[Record]) -> None:
    columns = [[record for record in records if record.product == product] for product in products]
    rows = [[name, *map(str, row)] for name, *row in zip(tasks, *columns, strict=True)]
    if any(record.judged for record in records):
        rows.append(["Passed", *(f"{sum(not each.fault for each in own)} of {len(own)}" for own in columns)])
        rows.append(["Wrong writes", *(str(sum(each.wrong_writes for each in own)) for own in columns)])
    print(f"Calls / the model's tokens / seconds, with {options.model}. {machine()}.\n")
    print_table([["Task", *products], *rows])
    print(f"The answers are in {options.results}.")


async def attempt(model: TextModel, server: Server, errand: Errand, browser: Path, turns: int) -> tuple[Record, Flight]:
    flight, fault, seconds = Flight(), None, 0.0
    async with errand.site() as site:
        try:
            async with server.start(browser, offline=errand.judged) as (client, folder):
                tools = [tool for tool in await client.list_tools() if tool["name"] not in server.withheld]
                started = time.perf_counter()
                await fly(flight, model, client, tools, folder, f"Start at {site.url}\n{errand.instruction}", turns)
                seconds = time.perf_counter() - started
                if flight.answer is None:
                    fault = f"did not finish in {turns} turns"
                elif errand.judged:
                    fault = await errand.fault(site, errand.answer and _bare(flight.answer), folder)
        except Failure as failure:
            fault = str(failure)
        wrong = len(errand.wrong_writes(site))
    calls = sum(exchange.tool is not None for exchange in flight.transcript)
    tokens = flight.usage.tokens
    return Record(errand.name, server.name, flight.answer, fault, errand.judged, wrong, calls, tokens, seconds), flight


def _bare(answer: str) -> str:
    """The last line's answer, without the dress that a model may give it: "**ANSWER: 4,300.**" is 4300."""
    return answer.rpartition("ANSWER:")[2].replace(",", "").strip(" \n*`\"'.")
