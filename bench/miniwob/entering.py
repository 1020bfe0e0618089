"""Tasks that are solved with fields and keys."""

import re
from datetime import datetime

from PIL import ImageColor

from bench.miniwob.player import Player, Stuck, Tasks, controls
from surefoot import check, click, fill, press, type_text

TASKS = Tasks()


@TASKS.add("text field")
async def enter_text(player: Player) -> None:
    (text,) = player.read(r'Enter "(.*?)" into')
    await player.do(fill(player.refs("textbox")[0], text), player.submit)


@TASKS.add("password fields")
async def enter_password(player: Player) -> None:
    (word,) = player.read(r'password "(.*?)"')
    await player.do(fill("Password", word), fill("Verify password", word), player.submit)


@TASKS.add("date field")
async def enter_date(player: Player) -> None:
    month, day, year = player.read(r"Enter (\d+)/(\d+)/(\d+)")
    await player.do(fill(player.refs("date")[0], f"{year}-{month}-{day}"), player.submit)


@TASKS.add("time field")
async def enter_time(player: Player) -> None:
    time = datetime.strptime(player.read(r"Enter (.*) as the time")[0], "%I:%M %p")
    await player.do(fill(player.refs("time")[0], f"{time:%H:%M}"), player.submit)


@TASKS.add("form with a sudden popup")
async def login_user_popup(player: Player) -> None:
    name, word = player.read(r'username "(.*?)" and the password "(.*?)"')
    for step in (fill("Username", name), fill("Password", word)):
        # The popup comes when a field gets the focus, and its OK ends the episode.
        await player.then_look(click(step.target or ""))
        await player.do(*[click("Cancel")] * len(player.refs("button", "Cancel")), step)
    await player.do(click("OK"))


@TASKS.add("autocomplete")
async def use_autocomplete(player: Player) -> None:
    start, end = player.read(r'starts with "(.*?)"(?: and ends with "(.*?)")?')
    offered = controls(await player.then_look(fill("Tags:", start)))
    fitting = [each.ref for each in offered if each.name.startswith(start) and each.name.endswith(end or "")]
    await player.do(click(fitting[0]), player.submit)


@TASKS.add("spinner")
async def use_spinner(player: Player) -> None:
    wanted = int(player.read(r"Select (-?\d+) with")[0])
    up, down = player.refs("button")[:2]
    await player.do(*[click(up if wanted > 0 else down)] * abs(wanted), player.submit)


async def _slide(player: Player) -> None:
    await player.then_look(click(player.refs()[0]))
    distance = int(player.read(r"Select (-?\d+) with")[0]) - int(player.read(r"^(-?\d+)$")[0])
    steps = [press("ArrowRight" if distance > 0 else "ArrowLeft")] * abs(distance)
    for start in range(0, len(steps), 25):
        await player.do(*steps[start : start + 25])


@TASKS.add("slider")
async def use_slider(player: Player) -> None:
    await _slide(player)
    await player.do(player.submit)


@TASKS.add("slider and bare checkboxes")
async def form_sequence(player: Player) -> None:
    (place,) = player.read(r"click the (\d)")
    await _slide(player)
    await player.do(check(player.refs("checkbox")[int(place) - 1]), player.submit)


@TASKS.add("colour picker")
async def use_colorwheel(player: Player) -> None:
    colour = bytes(ImageColor.getrgb(player.read(r"Select (\w+) with")[0])).hex().upper()
    await player.do(fill(player.refs("textbox")[0], colour), player.submit)


@TASKS.add("clipboard")
async def copy_paste(player: Player) -> None:
    source, destination = (
        each.ref for each in sorted(controls(player.view, "textbox"), key=lambda each: not each.value)
    )
    copy = press("ControlOrMeta+a", target=source), press("ControlOrMeta+c")
    await player.do(*copy, press("ControlOrMeta+v", target=destination), player.submit)


@TASKS.add("number field with feedback")
async def guess_number(player: Player) -> None:
    low, high = 0, 9
    while low <= high:
        guess = (low + high) // 2
        view = await player.then_look(fill(player.refs("spinbutton")[0], str(guess)), player.submit)
        if "START" in view:
            return
        low, high = (guess + 1, high) if player.read(r"is (higher|lower) than") == ("higher",) else (low, guess - 1)
    raise Stuck("The feedback contradicts itself.")


@TASKS.add("terminal")
async def terminal(player: Player) -> None:
    (extension,) = player.read(r"delete a file (?:ending with the extension (\S+?)(?:\"|$)|that has no)")
    await player.then_look(type_text("ls", target=player.refs("textbox")[0]), press("Enter"))
    files = player.read(r"user\$ ls\n(.*)")[0].split()
    doomed = [name for name in files if (name.endswith(extension) if extension else "." not in name)]
    await player.do(type_text(f"rm {doomed[0]}"), press("Enter"))


@TASKS.add("forms in varying layouts")
async def multi_layouts(player: Player) -> None:
    genre, director, year = player.read(r"Search for (.*) movies directed by (.*) from year (\d+)")
    values = {"genre": genre, "director": director, "year|date": year}
    steps = [
        fill(field.ref, value)
        for field in controls(player.view, "textbox")
        for label, value in values.items()
        if re.search(label, field.name, re.IGNORECASE)
    ]
    await player.do(*steps, click(player.refs("button")[-1]))
