"""Tasks in which something has to be read or found first, often over several screens."""

import re

from bench.miniwob.choosing import pick_day
from bench.miniwob.player import Player, Stuck, Tasks, controls, named
from surefoot import click, fill

TASKS = Tasks()


@TASKS.add("table")
async def read_table(player: Player) -> None:
    (key,) = player.read(r"Enter the value of (.*) into")
    (value,) = player.read(rf"^{key} \| (.*)")
    await player.do(fill(player.refs("textbox")[0], value), player.submit)


@TASKS.add("long field value")
async def scroll_text(player: Player) -> None:
    source, answer = player.refs("textbox")
    text = (await player.call("read", target=source, format="text")).partition("<page>")[2].partition("</page>")[0]
    await player.do(fill(answer, text.split()[-1].strip(".,")), player.submit)


@TASKS.add("tree")
async def navigate_tree(player: Player) -> None:
    (name,) = player.read(r'named "(.*?)"')
    opened = set()
    while not (found := player.refs(name=name)):
        # A click on the wrong name ends the episode, so a folder is opened by the unnamed control beside it.
        folders = [each.ref for each in controls(player.view) if not each.name.istitle() and each.ref not in opened]
        opened.add(folders[0])
        await player.then_look(click(folders[0]))
    await player.do(click(found[0]))


@TASKS.add("paged results")
async def search_engine(player: Player) -> None:
    words, place = player.read(r'enter "(.*?)" and .* the (\d)')
    page, row = divmod(int(place) - 1, 3)
    await player.then_look(
        fill(player.refs("textbox")[0], words), click("Search"), *[click(str(page + 1))] * bool(page)
    )
    await player.do(click([each.ref for each in controls(player.view, "link") if each.name.isalpha()][row]))


@TASKS.add("pager")
async def phone_book(player: Player) -> None:
    name, detail = player.read(r"Find (.*) in the contact book and click on their (\w+)")
    for _ in range(20):
        if f"# {name}\n" in player.view:
            await player.do(click(player.read(rf"^{detail.capitalize()}: (e\d+)")[0]))
            return
        await player.then_look(click(">"))
    raise Stuck(f"No page is {name}'s.")


@TASKS.add("feed with icon buttons")
async def social_media(player: Player) -> None:
    user, action = player.read(r'For the user (@\S+), click on the "(.*?)" button')
    icons = controls(player.view.partition(f" {user} ")[2], "button")[:4]
    if action in (direct := ("Reply", "Retweet", "Like")):
        await player.do(click(icons[direct.index(action)].ref))
        return
    menu = await player.then_look(click(icons[3].ref))
    await player.do(click(named(menu, f"^{action}")))


@TASKS.add("mail client")
async def email_inbox(player: Player) -> None:
    (sender,) = player.read(r"Find the email by (\w+)")
    (order,) = player.read(r"Find the email by \w+ and (.*)")
    row, trash, star = (each.ref for each in controls(player.view[player.view.index(f'button "{sender}"') - 8 :])[:3])
    if "icon" in order:
        await player.do(click(trash if "trash" in order else star))
        return
    reply = re.search(r'text "(.*)"', order)
    await player.then_look(click(row))
    await player.then_look(click(player.refs(name="Reply" if reply else "Forward")[-1]))
    fields = player.refs("textbox")
    entry = fill(fields[-1], reply[1]) if reply else fill(fields[0], order.split()[-1].rstrip("."))
    await player.do(entry, click(named(player.view, "(?i)send")))


@TASKS.add("autocompletes, calendar and results")
async def book_flight(player: Player) -> None:
    aim, origin, goal, month, day, year = player.read(r"Book the (\w+) .* from: (.*) to: (.*) on (\d+)/(\d+)/(\d+)")
    for field, place in (("From:", origin), ("To:", goal)):
        offered = await player.then_look(fill(field, place))
        await player.do(click(named(offered, re.escape(place))))
    await player.then_look(click("Departure Date"))
    await pick_day(player, int(year), int(month), int(day))
    results = await player.then_look(click("Search"))
    flights = re.findall(r'(\d+)h (\d+)m\s+(e\d+) button "Book flight for \$(\d+)"', results)
    ranked = sorted((int(h) * 60 + int(m) if aim == "shortest" else int(cost), ref) for h, m, ref, cost in flights)
    await player.do(click(ranked[0][1]))
