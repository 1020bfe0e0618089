"""Keys on macOS and elsewhere. The system is injected: any Chromium obeys a key event's editing command."""

import pytest

from surefoot.engine.values.builders import click, fill, press
from surefoot.recipes import Recipe
from surefoot.recipes.export import export

PAGE = """<input aria-label=Note id=note onkeydown="if (event.key == 'Enter') hit(held(event))">
<button onclick="hit(held(event))">Pick</button>
<script>const held = (event) => ['ctrl', 'meta', 'shift'].filter((key) => event[key + 'Key']).join('+')</script>"""


async def on(caller, site, *, mac):
    await caller.open(site.page(PAGE, "/keys"))
    caller.workspace.current.driver.mac = mac


async def test_editing_keys_carry_their_commands_on_a_mac(caller, site):
    await on(caller, site, mac=True)
    for keys, left in [
        (["Mod+a", "Backspace"], ""),
        (["Control+a", "Delete"], ""),
        (["Alt+Backspace"], "one two "),
        (["Meta+ArrowLeft", "Alt+Shift+ArrowRight", "Backspace"], " two three"),
        (["ControlOrMeta+Backspace"], ""),
    ]:
        await caller.do(fill("Note", "one two three"), *map(press, keys))
        assert await caller.run("note.value") == left


@pytest.mark.parametrize("mac, own, other", [(True, "Meta", "ctrl"), (False, "Control", "meta")])
async def test_a_chord_is_recorded_so_that_it_replays_on_the_other_system(caller, site, mac, own, other):
    await on(caller, site, mac=mac)
    await caller.do(
        press(f"{own}+Shift+Enter", target="Note"),
        click("Pick", modifiers=[own]),
        press("Control+Meta+Enter", target="Note"),
    )
    path = f"keys-{own}.json"
    await caller.call("recipe", action="save", path=path)
    caller.workspace.current.driver.mac = not mac
    site.received.clear()
    assert not (await caller.call("recipe", action="replay", path=path)).is_error
    assert site.hits == [f"{other}+shift", other, "ctrl+meta"]
    assert "ControlOrMeta+Shift+Enter" in export(Recipe.load(caller.workspace.settings.output_dir / path), "python")
