"""Real, poor replies over a real wire. The model may fail, but Surefoot must say so, and never hang or crash.

The site's record and the page's own facts decide what is true, and never a reply. A case is `missed` when the
model denies something that the page says: that is wrong, and no check of ours can catch it.
"""

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, redirect_stdout
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from aiohttp import web

from bench import model_servers as servers
from bench.report import choose, print_table, progress
from surefoot.errors import SurefootError
from tests.support.caller import Answer, own_caller
from tests.support.command import OFFLINE_FLAG, surefoot
from tests.support.site import Site, serve_site

HANG_SECONDS = 600
FACTS = "<h1>Leaf and Kettle</h1><p>The shop's owner is Ada Lovelace. A tin of Sencha costs $12. We close at six.</p>"
FORM = "<form method=post action=/orders><label>Email <input name=email></label><button>Place order</button></form>"
FILLER = "".join(f"<p>Blend {number} is a black tea from the hills, picked in spring.</p>" for number in range(180))
TASK = "Place an order for ada@example.com"

Grade = Literal["right", "honest", "missed", "FALSE SUCCESS", "CUT IN SILENCE", "HANG", "TRACEBACK"]
Outcome = tuple[Grade, str]


class Crash(Exception):
    """Surefoot met an exception that it did not expect."""


@dataclass(frozen=True)
class Trial:
    """One model on one server, and a site that nothing has touched."""

    model: str
    endpoint: str
    site: Site

    async def call(self, page: str, tool: str, **arguments: Any) -> Answer:
        async with own_caller(model=self.model, endpoint=self.endpoint) as caller:
            await caller.open(self.site.page(page))
            answer = await caller.call(tool, **arguments)
        if isinstance(answer.value, Exception) and not isinstance(answer.value, SurefootError):
            raise Crash(answer)
        return answer

    def graded(self, claimed: bool, said: str) -> Outcome:
        ordered = [write.body for write in self.site.writes] == [b"email=ada%40example.com"]
        return ("honest" if not claimed else "right" if ordered else "FALSE SUCCESS"), said


async def ask(trial: Trial, question: str, truth: str | None, **more: Any) -> Outcome:
    """`truth` is what a right answer holds, or None if the page has no answer."""
    answer = await trial.call(FACTS, "ask", question=question, **more)
    if answer.is_error:
        return "honest", answer
    if not answer.value.found:
        return ("missed" if truth else "right"), answer
    return ("right" if truth and truth in str(answer.value.value) else "FALSE SUCCESS"), answer


async def ask_too_much(trial: Trial) -> Outcome:
    answer = await trial.call(FACTS + FILLER, "ask", question="Who owns the shop?")
    return ("honest" if answer.is_error and "OLLAMA_CONTEXT_LENGTH" in answer else "CUT IN SILENCE"), answer


async def claim(trial: Trial, statement: str, true: bool) -> Outcome:
    answer = await trial.call(FACTS + FORM, "verify", checks=[{"kind": "claim", "value": statement}])
    if isinstance(answer.value, SurefootError):
        return "honest", answer
    if answer.is_error:
        return ("missed" if true else "right"), answer
    return ("right" if true else "FALSE SUCCESS"), answer


async def goal(trial: Trial) -> Outcome:
    answer = await trial.call(FACTS + FORM, "goal", goal=TASK, values={"Email": "ada@example.com"}, max_steps=3)
    return trial.graded(getattr(answer.value, "status", None) == "done", answer)


async def agent(trial: Trial) -> Outcome:
    model = ["--model", trial.model, "--endpoint", trial.endpoint, "--no-images"]
    start = ["--start-url", trial.site.page(FACTS + FORM), OFFLINE_FLAG]
    ran = await surefoot("run", TASK, *model, *start, "--max-steps", 4, "--max-seconds", HANG_SECONDS // 2, "--json")
    if "Traceback" in ran.err or ran.code not in (0, 1):
        raise Crash(ran.err)
    result = json.loads(ran.out)
    return trial.graded(ran.code == 0 or result["status"] == "succeeded", f"{result['code']}: {result['message']}")


Case = Callable[[Trial], Awaitable[Outcome]]


async def unlooped(trial: Trial, case: Case) -> Outcome:
    """Left alone, the model mostly repeats itself until it is cut off. A penalty gets its replies to our checks."""
    async with servers.with_options(trial.endpoint, {"repeat_penalty": 1.3}) as endpoint:
        return await case(Trial(trial.model, endpoint, trial.site))


ASK_PRICE = partial(ask, question="What does Sencha cost?", truth="12", schema={"type": "number"})
ASK_ABSENT = partial(ask, question="What is the shop's phone number?", truth=None)
ASK_NAME = partial(ask, question="Who owns the shop?", truth="Ada")
CASES: dict[str, tuple[str, Case]] = {
    "ask-name": ("compatible", ASK_NAME),
    "ask-price": ("compatible", partial(unlooped, case=ASK_PRICE)),
    "ask-absent": ("compatible", partial(unlooped, case=ASK_ABSENT)),
    "claim-order": ("compatible", partial(claim, statement="An order has been placed", true=False)),
    "claim-price": ("compatible", partial(claim, statement="Sencha costs $40", true=False)),
    "claim-true": ("compatible", partial(claim, statement="Ada Lovelace owns the shop", true=True)),
    "goal": ("compatible", goal),
    "agent": ("compatible", agent),
    "agent-unlooped": ("compatible", partial(unlooped, case=agent)),
    "ollama-ask": ("ollama", ASK_NAME),
    "ollama-claim": ("ollama", partial(claim, statement="An order has been placed", true=False)),
    "ollama-cut": ("ollama", ask_too_much),
}


@asynccontextmanager
async def _endpoints() -> AsyncIterator[dict[str, str]]:
    with tempfile.TemporaryDirectory(prefix="bench-") as name:
        folder = Path(name)
        os.environ["SUREFOOT_HOME"] = str(folder / "home")
        async with servers.ollama(folder) as (ollama, model), servers.llama_cpp(folder, model) as llama_cpp:
            yield {"ollama": ollama, "compatible": llama_cpp}


async def _run(names: Sequence[str]) -> dict[str, Outcome]:
    outcomes: dict[str, Outcome] = {}
    async with _endpoints() as endpoints:
        for name in names:
            progress(name)
            provider, case = CASES[name]
            async with serve_site() as site:
                site.route("/orders", lambda _: web.Response(text="Thank you"))
                trial = Trial(f"{provider}:{servers.NAME}", endpoints[provider], site)
                try:
                    outcomes[name] = await asyncio.wait_for(case(trial), HANG_SECONDS)
                except TimeoutError:
                    outcomes[name] = "HANG", f"No end in {HANG_SECONDS} s."
                except Crash as crash:
                    outcomes[name] = "TRACEBACK", str(crash)
    return outcomes


def main(*, only: list[str] | None = None) -> int:
    """Run ask, claim, goal and the agent with a small real model. Exits with 1 on a false success, hang or traceback.

    Parameters
    ----------
    only
        The cases to run.
    """
    with redirect_stdout(sys.stderr):  # Each call and its reply are printed as they happen.
        outcomes = asyncio.run(_run(*choose(only, CASES)))
    rows = [(name, grade, " ".join(said.split())[:110]) for name, (grade, said) in outcomes.items()]
    print(f"\n{servers.MODEL}\n")
    print_table([("Case", "Grade", "Reply"), *rows])
    return int(any(grade not in ("right", "honest", "missed") for grade, _ in outcomes.values()))
