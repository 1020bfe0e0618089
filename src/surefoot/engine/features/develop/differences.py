"""Which elements account for the pixels that differ. What follows from another's change is left out."""

from collections.abc import Callable, Iterator, Sequence

from surefoot.engine.driver.page_facts import Drawn
from surefoot.engine.values.findings import Finding

_ORDER = ("restyled", "reworded", "new", "gone", "resized", "moved", "redrawn")
Touches = Callable[[tuple[int, int, int, int]], bool]


def differences(earlier: Sequence[Drawn], later: Sequence[Drawn], touches: Touches) -> list[Finding]:
    """Likeliest causes first."""
    was, now = ({each["place"]: each for each in elements} for elements in (earlier, later))
    found = list(_changes(was, now, touches)) if was else []
    causes = [each.place for each in found if each.rule != "moved"]
    # A thing grows with what it holds.
    found = [
        each
        for each in found
        if each.rule != "resized" or not any(place.startswith(f"{each.place}/") for place in causes)
    ]
    if not found and (touched := [each for each in later if touches(each["box"])]):
        leaves = [
            one for one in touched[-200:] if not any(each["place"].startswith(f"{one['place']}/") for each in touched)
        ]
        found = [_finding("redrawn", each, "") for each in leaves]
    return sorted(found, key=lambda each: _ORDER.index(each.rule))


def _changes(was: dict[str, Drawn], now: dict[str, Drawn], touches: Touches) -> Iterator[Finding]:
    for rule, these, others in (("gone", was, now), ("new", now, was)):
        outermost = (each for place, each in these.items() if place not in others and _holder(place, these) in others)
        yield from (_finding(rule, each, each["text"] * (rule == "gone")) for each in outermost if touches(each["box"]))
    for place in (place for place in now if place in was):
        old, new, holder = was[place], now[place], _holder(place, now)
        if old == new or not (touches(old["box"]) or touches(new["box"])):
            continue
        outer = (was[holder], now[holder]) if place and holder in was else None
        styles = _restyled(old, new) - (_restyled(*outer) if outer else set())
        across, down = (a - b for a, b in zip(_moved(old, new), _moved(*outer) if outer else (0, 0), strict=True))
        if own := _telling(styles, inherited=_restyled(old, new) - styles):
            yield _finding("restyled", new, "; ".join(f"{name} {before} → {after}" for name, before, after in own))
        elif old["text"] != new["text"]:
            yield _finding("reworded", new, f"was {old['text']}")
        elif old["box"][2:] != new["box"][2:] and not (outer and _restyled(old, new)):
            yield _finding("resized", new, "{} × {} → {} × {} px".format(*old["box"][2:], *new["box"][2:]))
        elif across or down:
            ways = (across, "right", "left"), (down, "down", "up")
            yield _finding(
                "moved", new, ", ".join(f"{abs(by)} px {one if by > 0 else other}" for by, one, other in ways if by)
            )


def _telling(styles: set[tuple[str, str, str]], inherited: set[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """A border that is not drawn still takes the text's colour, and a line's height follows its font."""
    refonted = any(name == "font-size" for name, *_ in styles | inherited)
    return sorted(
        (name, before, after)
        for name, before, after in styles
        if not (before.startswith("0px none") and after.startswith("0px none"))
        and not (refonted and name == "line-height")
    )


def _holder(place: str, known: dict[str, Drawn]) -> str:
    """The nearest around it that is drawn."""
    while (place := place.rpartition("/")[0]) and place not in known:
        pass
    return place


def _restyled(old: Drawn, new: Drawn) -> set[tuple[str, str, str]]:
    return {(name, old["style"][name], now) for name, now in new["style"].items() if old["style"].get(name, now) != now}


def _moved(old: Drawn, new: Drawn) -> tuple[int, int]:
    return new["box"][0] - old["box"][0], new["box"][1] - old["box"][1]


def _finding(rule: str, element: Drawn, detail: str) -> Finding:
    return Finding(rule, "moderate", "", detail, selector=element["selector"], place=element["place"])
