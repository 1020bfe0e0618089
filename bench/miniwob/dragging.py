"""Tasks that are solved by dragging and selecting."""

import re

from bench.miniwob.player import Player, Stuck, Tasks, controls
from surefoot import click, drag

TASKS = Tasks()


def _items(player: Player) -> list[str]:
    """The lines that hold a single word or number, be they text or controls."""
    lines = (next((each.name for each in controls(line)), line) for line in player.view.splitlines())
    return [line for line in lines if re.fullmatch(r"-?[\w'-]+", line) and line != "Submit"]


@TASKS.add("draggable box")
async def drag_box(player: Player) -> None:
    await player.do(drag(player.refs(name="s")[0], player.refs(name="L")[0]), player.submit)


@TASKS.add("sortable list")
async def drag_items(player: Player) -> None:
    name, where = player.read(r"Drag (.+?) ((?:to|up|down) .*)\.")
    items = _items(player)
    at = items.index(name)
    places = {"to the top": 0, "to the bottom": -1, "up by one position": at - 1, "down by one position": at + 1}
    place = places[where] if where in places else int(where.removeprefix("to the ")[0]) - 1
    await player.do(drag(name, items[place]))


@TASKS.add("sortable list, several drags")
async def drag_sort_numbers(player: Player) -> None:
    for place, number in enumerate(sorted(_items(player), key=int)):
        if (there := _items(player)[place]) != number:
            await player.then_look(drag(number, there))
    await player.do(player.submit)


@TASKS.add("text selection")
async def highlight_text(player: Player) -> None:
    lines = player.view.partition("click submit.\n")[2].splitlines()
    paragraphs = [line for line in lines if not controls(line)]
    if not paragraphs:
        raise Stuck("The view has no paragraph.")
    await player.do(click(paragraphs[0], count=3), player.submit)
