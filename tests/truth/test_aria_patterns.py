"""Each pattern of the ARIA Authoring Practices takes one `act` call, with the steps that its view suggests.

The pages in aria/ are our own, and keep the traits of the W3C's examples that matter to a driver.
"""

from pathlib import Path

import pytest

from surefoot import check, click, fill, hover, press, select, type_text, uncheck
from tests.support.site import ref

PAGES = Path(__file__).parent / "aria"

CASES = {
    # name: (page, steps, what the server receives)
    "select-only combobox": ("select_only", [select("Town", "Wells")], "Wells"),
    "autocomplete none": ("autocomplete?none", [select("Town", "Wells")], "Wells"),
    "autocomplete list": ("autocomplete?list", [select("Town", "Newport")], "Newport"),
    "autocomplete list, chosen twice": ("autocomplete?list", [select("Town", "Bath"), select("Town", "York")], "York"),
    "autocomplete both": ("autocomplete?both", [select("Town", "Newport")], "Newport"),
    "autocomplete both, filled": ("autocomplete?both", [fill("Town", "Newport Pagnell")], "Newport Pagnell"),
    "autocomplete both, free text": ("autocomplete?both", [fill("Town", "New")], "New"),
    "grid popup": ("grid_popup", [select("Town", "Newport")], "Newport,picked"),
    "date combobox": ("date_picker?combobox", [fill("Arrival", "04/17/2026")], "2026,4,17"),
    "date combobox, ISO": ("date_picker?combobox", [fill("Arrival", "2026-04-17")], "2026,4,17"),
    "date dialog": ("date_picker", [click("Calendar"), click("later month"), click("17")], "2026,4,17"),
    "scrollable listbox": ("listboxes", [select("Home town", "Wells")], "Wells,first Cost"),
    "grouped listbox": ("listboxes", [select("Boat", "Skiff")], "Skiff,first Cost"),
    "multi-select listbox": ("listboxes", [select("Extras on offer", "Anchor", "Radio"), click("Add")], "Anchor,Radio,first Cost"),
    "rearrangeable listbox": ("listboxes", [select("Priorities", "Comfort"), click("Up"), click("Up")], "Comfort,first Comfort"),
    "menu button": ("menu_buttons", [select("File", "Archive")], "Archive"),
    "menu button, active descendant": ("menu_buttons", [select("Share", "By link")], "By link"),
    "menu button of links": ("menu_buttons", [select("Go to", "Contact")], "Contact"),
    "menubar, radio": ("menubar", [select("Style", "Red")], "Red"),
    "menubar, checkbox": ("menubar", [click("Style"), check("Bold")], "Bold,Black"),
    "menubar, submenu by clicks": ("menubar", [click("Visit"), click("Tours"), click("By boat")], "By boat,Black"),
    "menubar, submenu by hover": ("menubar", [click("Visit"), hover("Tours"), click("By boat")], "By boat,Black"),
    "menubar, submenu by select": ("menubar", [click("Visit"), select("Tours", "By boat")], "By boat,Black"),
    "radios, active descendant": ("radios", [select("Bread", "Spelt")], "Spelt"),
    "radios, roving": ("radios", [select("Drink", "Cocoa")], "Cocoa"),
    "radios, SVG rating": ("radios", [select("Score", "three stars")], "three stars"),
    "slider": ("sliders", [fill("Green", "201")], "green 201"),
    "vertical slider": ("sliders", [fill("Heating", "21.5")], "heat 21.5"),
    "vertical slider, as worded": ("sliders", [fill("Heating", "21.5 degrees Celsius")], "heat 21.5"),
    "seek slider, in seconds": ("sliders", [fill("Position", "125")], "seek 125"),
    "seek slider, as worded": ("sliders", [fill("Position", "2 Minutes 5 Seconds")], "seek 125"),
    "seek slider, as the view words it": ("sliders", [fill("Position", "2 Minutes 5 Seconds of 5 Minutes")], "seek 125"),
    "rating slider": ("sliders", [fill("Verdict", "7")], "verdict 7"),
    "rating slider, as worded": ("sliders", [fill("Verdict", "seven")], "verdict 7"),
    "two thumbs": ("sliders", [fill("Budget", "280, 350")], "low 280,high 350"),
    "two thumbs, each": ("sliders", [fill("Least to pay", "50"), fill("Most to pay", "200")], "low 50,high 200"),
    "date spin buttons": ("spin_buttons", [fill("Day", "23"), fill("Month", "March"), fill("Year", "2031")], "23,March,2031,1"),
    "date spin buttons, month by number": ("spin_buttons", [fill("Month", "3")], "1,March,2026,1"),
    "quantity spin button": ("spin_buttons", [fill("Adults", "4")], "1,June,2026,4"),
    "tri-state, from mixed to none": ("toggles", [uncheck("Everything")], "porch"),
    "tri-state, from none to all": ("toggles", [uncheck("Everything"), check("Everything")], "nuts,honey,porch"),
    "switches and a toggle button": ("toggles", [check("Alerts"), uncheck("Porch light"), check("Quiet hours"), check("Mute")], "honey,alerts,quiet,mute"),
    "tabs": ("panels", [select("Rivers", "Wye")], "Wye,30"),
    "accordion": ("panels", [click("Billing"), fill("Postcode", "EH1")], "Tay,EH1,30"),
    "disclosure navigation": ("panels", [click("Library"), click("Fines")], "Tay,#fines,30"),
    "window splitter": ("panels", [fill("Width of contents", "55")], "Tay,55"),
    "toolbar": ("toolbar", [click("Bold"), select("Alignment", "Centred"), select("Typeface: Roman", "Gothic"), fill("Type size", "18")], "Bold,Centred,Gothic,18"),
    "file tree": ("trees", [click("Taxes"), click("Receipts"), click("hotel.pdf")], "hotel.pdf"),
    "file tree, an open folder": ("trees", [click("Photos")], "Photos"),
    "file tree, by select": ("trees", [select("Files", "ice.jpg")], "ice.jpg"),
    "file tree, a folder by select": ("trees", [select("Files", "Winter")], "Winter"),
    "navigation tree, by key": ("trees", [press("ArrowRight", target="Study"), click("Fees")], "Fees"),
    "navigation tree, by select": ("trees", [select("Study", "Fees")], "Fees"),
    "treegrid, by double click": ("treegrid", [click("Picnic", count=2), click("bo@example.com")], "#bo"),
    "treegrid, by keys": ("treegrid", [press("ArrowRight", target="Picnic"), press("Enter", target="Re: Picnic")], "Re: Picnic"),
    "grid cell, by keys": ("data_grid", [click("Soup"), press("ctrl+a"), type_text("Stew"), press("Enter")], "Bus pass,Travel,Stew,Food,Young"),
    "grid menu": ("data_grid", [select("Travel", "Gifts")], "Bus pass,Gifts,Soup,Food,Young"),
    "sortable grid and table": ("data_grid", [click("Sum"), click("Surname")], "Soup,Food,Bus pass,Travel,Abel"),
    "carousel, buttons": ("carousel", [click("Stop turning"), click("Next trip"), click("Dunes")], "#Dunes"),
    "carousel, tabs": ("carousel", [select("Choose a trip", "Trip 3"), click("Glaciers")], "#Glaciers"),
    "stacked dialogs": ("dialogs", [click("New address"), fill("Street", "1 Quay"), click("Save"), click("Save")], "1 Quay"),
}  # fmt: skip


async def show(caller, site, page):
    name, mark, query = page.partition("?")
    html = "".join((PAGES / f"{each}.html").read_text(encoding="utf-8") for each in ("shared", name))
    return await caller.open(site.page(html) + mark + query)


@pytest.mark.parametrize(("page", "steps", "received"), CASES.values(), ids=CASES)
@pytest.mark.same_tab
async def test_a_pattern_takes_one_call(caller, site, page, steps, received):
    await show(caller, site, page)
    await caller.do(*steps, click("Send"))
    assert site.hits == [received]


async def test_a_feed_is_searched_and_then_takes_one_call(caller, site):
    """Its buttons are namesakes, so the step needs a ref."""
    await show(caller, site, "feed")
    found = await caller.call("observe", find="Café 12")
    await caller.do(click(ref(found, "Save")), click("Send"))
    assert site.hits == ["Café 12"]


@pytest.mark.parametrize(
    ("page", "step"), [("spin_buttons", fill("Departure", "2031-03-23")), ("data_grid", fill("Soup", "Stew"))]
)
async def test_what_is_not_one_field_is_not_filled_as_one(caller, site, page, step):
    await show(caller, site, page)
    assert (await caller.act(step)).states == ["refused"]


async def test_a_listbox_of_one_choice_does_not_take_two(caller, site):
    await show(caller, site, "listboxes")
    assert (await caller.act(select("Boat", "Gig", "Skiff"))).states != ["done"]
