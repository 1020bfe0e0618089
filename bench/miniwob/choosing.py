"""Tasks that are solved by clicking and choosing."""

import io
import math
import re

from PIL import Image, ImageColor

from bench.miniwob.player import Player, Stuck, Tasks, controls
from surefoot import check, click, hover, scroll, select

TASKS = Tasks()


@TASKS.add("button")
async def click_button(player: Player) -> None:
    (name,) = player.read(r'Click on the "(.*?)" button')
    await player.do(click(player.refs("button", name)[0]))


@TASKS.add("span with a listener")
async def click_link(player: Player) -> None:
    (name,) = player.read(r'Click on the link "(.*?)"')
    await player.do(click(player.refs(name=name)[0]))


@TASKS.add("checkboxes")
async def click_checkboxes(player: Player) -> None:
    (names,) = player.read(r"Select (.*) and click Submit")
    await player.do(*(check(name) for name in names.split(", ") if name != "nothing"), player.submit)


@TASKS.add("radio buttons")
async def click_option(player: Player) -> None:
    (name,) = player.read(r"Select (.*) and click Submit")
    await player.do(check(name), player.submit)


@TASKS.add("dropdown")
async def choose_list(player: Player) -> None:
    (name,) = player.read(r"Select (.*) from the list")
    await player.do(select(player.refs("combobox")[0], name), player.submit)


@TASKS.add("multiple select")
async def click_scroll_list(player: Player) -> None:
    (names,) = player.read(r"Select (.*) from the scroll list")
    await player.do(select(player.refs("listbox")[0], *names.split(", ")), player.submit)


@TASKS.add("dialog")
async def click_dialog_2(player: Player) -> None:
    (name,) = player.read(r'labeled "(.*?)"')
    await player.do(click("Close" if name == "x" else name))


async def _click_in_some_panel(player: Player) -> None:
    (name,) = player.read(r'click on the link "(.*?)"')
    for tab in controls(player.view, "tab"):
        await player.then_look(click(tab.name, role="tab"))
        if found := player.refs(name=name):
            await player.do(click(found[0]))
            return
    raise Stuck(f"No panel shows {name!r}.")


@TASKS.add("tabs")
async def click_tab_2(player: Player) -> None:
    await _click_in_some_panel(player)


@TASKS.add("accordion")
async def click_collapsible_2(player: Player) -> None:
    await _click_in_some_panel(player)


@TASKS.add("nested hover menu")
async def click_menu(player: Player) -> None:
    *parents, item = player.read(r"^Select (.*)")[0].split(">")
    await player.do(*map(hover, parents), click(item))


@TASKS.add("SVG pie menu")
async def click_pie(player: Player) -> None:
    (name,) = player.read(r'labeled "(.*?)"')
    await player.do(click("+"), click(name))


@TASKS.add("SVG text")
async def ascending_numbers(player: Player) -> None:
    # The first click hides the other numbers, which keep their order.
    rest = [each.name for each in controls(player.view, "button") if each.name != "1"]
    await player.then_look(click("1"))
    await player.do(*(click(ref) for _, ref in sorted(zip(rest, player.refs("button"), strict=True))))


@TASKS.add("SVG points")
async def grid_coordinate(player: Player) -> None:
    x, y = map(int, player.read(r"coordinate \((-?\d),(-?\d)\)"))
    await player.do(click(player.refs("button")[(x + 2) * 5 + 2 - y]))  # They come column by column.


@TASKS.add("colour, from a screenshot")
async def click_color(player: Player) -> None:
    async def colour_of(ref: str) -> tuple[int, ...]:
        await player.call("screenshot", target=ref)
        image = Image.open(io.BytesIO(player.images[0])).convert("RGB")
        return tuple(image.getpixel((image.width // 2, image.height // 2)))

    (wanted,) = player.read(r"Click on the (.*) colored box")
    swatch = controls(wanted)
    colour = await colour_of(swatch[0].ref) if swatch else ImageColor.getrgb(wanted)
    distances = {ref: math.dist(colour, await colour_of(ref)) for ref in player.refs("button")[-4:]}
    await player.do(click(min(distances, key=distances.__getitem__)))


@TASKS.add("focus")
async def focus_text_2(player: Player) -> None:
    (place,) = player.read(r"Focus into the (\d)")
    await player.do(click(player.refs("textbox")[int(place) - 1]))


@TASKS.add("scrolling text area")
async def scroll_text_2(player: Player) -> None:
    (end,) = player.read(r"Scroll the textarea to the (\w+)")
    await player.do(scroll(end, target=player.refs("textbox")[0]), player.submit)


@TASKS.add("calendar")
async def choose_date(player: Player) -> None:
    month, day, year = player.read(r"Select (\d+)/(\d+)/(\d+)")
    await player.then_look(click("Date"))
    await pick_day(player, int(year), int(month), int(day))
    await player.do(click("Submit"))


_MONTHS = "January February March April May June July August September October November December"


async def pick_day(player: Player, year: int, month: int, day: int) -> None:
    """In the calendar that the view shows open."""
    name, shown_year = player.read(rf"({_MONTHS.replace(' ', '|')})\s(\d{{4}})")
    ahead = (year - int(shown_year)) * 12 + month - 1 - _MONTHS.split().index(name)
    await player.do(*[click("Next" if ahead > 0 else "Prev")] * abs(ahead), click(str(day), role="link"))


@TASKS.add("cards")
async def buy_ticket(player: Player) -> None:
    (aim,) = player.read(r"ticket with the (.*)\.")
    offers = re.findall(r'(\d+)h (\d+)m\s(e\d+) button "Book for \$(\d+)"', player.view)
    ranked = sorted((int(h) * 60 + int(m) if "duration" in aim else int(cost), ref) for h, m, ref, cost in offers)
    await player.do(click(ranked[0 if aim.startswith(("shortest", "cheapest")) else -1][1]))
