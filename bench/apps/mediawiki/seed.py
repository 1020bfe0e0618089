"""A wiki about a coast: 90 lighthouses in categories with like names, and a long table of wrecks."""

import itertools
import random
from dataclasses import dataclass
from xml.sax.saxutils import escape

from bench.apps.people import PEOPLE

_PLACES = ("Gull", "Gulls", "Seal", "Raven", "Black", "Blake", "Long", "Stone", "Storm", "Herring", "Kelp", "Tern")
_PLACES += ("Otter", "Amber", "Mist")
_SPOTS = ("Point", "Rock", "Rocks", "Head", "Isle", "Sound")
_dice = random.Random(3)


@dataclass(frozen=True)
class Light:
    title: str
    coast: str
    height: int
    reach: int
    built: int

    @property
    def text(self) -> str:
        return (
            f"'''{self.title}''' is a lighthouse on the {self.coast.lower()} coast.\n\n"
            f"== History ==\nIt was first lit in {self.built}.\n\n"
            f"== Tower ==\nThe tower is {self.height} metres tall.\n\n"
            f"== Lamp ==\nThe lamp can be seen for {self.reach} miles.\n\n"
            f"[[Category:{self.coast} coast lights]]"
        )


@dataclass(frozen=True)
class Wreck:
    ship: str
    year: int
    cargo: str
    tons: int


LIGHTS = [
    Light(
        f"{place} {spot} Light",
        coast=_dice.choice(("North", "North", "North-east", "South")),
        height=_dice.randint(12, 48),
        reach=_dice.randint(8, 26),
        built=_dice.randint(1790, 1930),
    )
    for place, spot in itertools.product(_PLACES, _SPOTS)
]
WRECKS = [
    Wreck(
        f"{first} {last}",
        _dice.randint(1850, 1949),
        _dice.choice(("coal", "charcoal", "timber")),
        _dice.randint(90, 2400),
    )
    for first, last in itertools.product(_PLACES, ("Belle", "Star", "Queen", "Trader", "Maid", "Rover", "Dawn", "Hope"))
]


def dump() -> str:
    """The pages, as MediaWiki imports them."""
    rows = "".join(f"|-\n| {each.ship} || {each.year} || {each.cargo} || {each.tons:,}\n" for each in WRECKS)
    pages = {light.title: light.text for light in LIGHTS}
    pages["List of wrecks"] = f'{{| class="wikitable sortable"\n! Ship !! Year !! Cargo !! Tons\n{rows}|}}'
    for coast in sorted({light.coast for light in LIGHTS}):
        pages[f"Category:{coast} coast lights"] = f"Lighthouses on the {coast.lower()} coast."
    revisions = (
        f"<page><title>{title}</title><revision><timestamp>2025-01-06T09:00:00Z</timestamp>"
        f"<contributor><username>{author.title()}</username></contributor><comment>New page</comment>"
        f"<model>wikitext</model><format>text/x-wiki</format><text>{escape(text)}</text></revision></page>"
        for (title, text), author in zip(pages.items(), itertools.cycle(PEOPLE))
    )
    return (
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11">{"".join(revisions)}</mediawiki>'
    )
