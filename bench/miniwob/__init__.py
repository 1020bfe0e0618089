"""Tool coverage on MiniWoB++: can each kind of widget be read and worked through the tools alone?

The solutions are scripts, each written for its task, so the result says nothing about any agent.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import surefoot
from bench.browser import LOOPBACK_ONLY, find_browser
from bench.miniwob import choosing, dragging, entering, searching
from bench.miniwob.pages import VERSION, serve_pages
from bench.miniwob.player import Player, Stuck, Task
from bench.report import choose, print_table, progress
from surefoot.sdk.objects import engine_browser
from surefoot.tools import catalogue
from surefoot.tools.workspace import Workspace

TASKS = {task.name: task for module in (choosing, entering, dragging, searching) for task in module.TASKS}

_EPISODE_MS = 120_000
"""The pages allow about ten seconds, which would make the result depend on how busy the machine is."""


@dataclass(frozen=True)
class Episode:
    solved: bool
    calls: int
    story: str


def main(*, only: Sequence[str] | None = None, seeds: int = 5, browser: Path | None = None) -> int:
    """Solve each task once for each seed. An episode counts if the page gives its full reward.

    Parameters
    ----------
    only
        Names of tasks, separated by commas.
    seeds
        How many episodes of each task to play. The seeds count from 1.
    browser
        The browser's path.
    """
    if seeds < 1:
        raise SystemExit("--seeds must be at least 1.")
    (names,) = choose(only, TASKS)
    results = asyncio.run(_play_all([TASKS[name] for name in names], seeds, find_browser(browser)))
    rows = [["Task", "Widget", "Solved", "Calls"]]
    for name, episodes in results.items():
        calls = sum(each.calls for each in episodes) / seeds
        rows.append([name, TASKS[name].widget, f"{sum(each.solved for each in episodes)}/{seeds}", f"{calls:.1f}"])
    print_table(rows)
    solved = sum(each.solved for episodes in results.values() for each in episodes)
    whole = sum(all(each.solved for each in episodes) for episodes in results.values())
    print(f"Tool coverage on MiniWoB++ {VERSION}: {whole} of {len(names)} tasks solved on every seed,", end=" ")
    print(f"{solved} of {len(names) * seeds} episodes. Scripted solutions, with no time limit to speak of.")
    return int(whole < len(names))


async def _play_all(tasks: Sequence[Task], seeds: int, browser: Path) -> dict[str, list[Episode]]:
    results: dict[str, list[Episode]] = {}
    async with serve_pages() as folder, surefoot.launch(browser=browser, browser_arg=[LOOPBACK_ONLY]) as launched:
        workspace = Workspace(engine_browser(launched))
        for task in tasks:
            episodes = [await _play(workspace, task, folder, seed) for seed in range(1, seeds + 1)]
            progress(f"{task.name}: {sum(each.solved for each in episodes)}/{seeds}")
            if failure := next((each for each in episodes if not each.solved), None):
                progress(failure.story)
            results[task.name] = episodes
    return results


async def _play(workspace: Workspace, task: Task, folder: str, seed: int) -> Episode:
    async def call(tool: str, arguments: dict[str, Any]) -> tuple[str, bool, list[bytes]]:
        reply = await catalogue.call(workspace, tool, arguments)
        return reply.text, reply.is_error, [image.data for image in reply.images]

    async def referee(expression: str) -> Any:
        """Only this reaches into the page, to set the seed and to read the reward."""
        channel = workspace.tab(None).driver.channel
        return (await channel.send("Runtime.evaluate", expression=expression))["result"].get("value")

    text, failed, _ = await call("browser_navigate", {"url": f"{folder}/{task.name}.html"})
    if failed:
        return Episode(False, 0, text)
    await referee(f"Math.seedrandom('{seed}'); core.EPISODE_MAX_TIME = {_EPISODE_MS}")
    player, ending = Player(call), "The solution ran to its end."
    try:
        await player.start()
        await task.solve(player)
    except (Stuck, LookupError, ValueError) as error:  # A reply lacked what the solution needs.
        ending = f"{type(error).__name__}: {error}"
    reward = await referee("WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : 'none'")
    story = "\n".join([*player.transcript[-4:], f"Seed {seed}, reward {reward}. {ending}\n"])
    return Episode(reward == 1, len(player.transcript), story)
