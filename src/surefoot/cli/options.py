"""The flags that every command with a browser shares. They are made from `Settings`, so they cannot drift from it.

def visit(url: str, *, options: Options = NO_OPTIONS) -> int:
    return run(open_and_look(url, options.settings()))
"""

from dataclasses import field, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_origin

from cyclopts import Group, Parameter

from surefoot.cli.cyclopts_quirks import PLAIN_LIST, flattened
from surefoot.settings import Settings, load_settings

_HEADINGS = {
    "browser": "Which browser",
    "output_dir": "Limits",
    "capture_network": "Recording",
    "viewport": "What pages see",
    "proxy": "Network",
    "budget": "Budgets",
    "model": "Models",
}
"""The setting at which each part of the help begins."""


class _Flags:
    config: Path | None

    def given(self) -> dict[str, Any]:
        """The settings that were named on the command line."""
        return {name: value for name, value in vars(self).items() if value is not None and name != "config"}

    def settings(self, **fixed: Any) -> Settings:
        """The flags, over the environment, over the settings file; `fixed` wins over all."""
        given = self.given()
        if fixed.keys() & {"headed", "headless"}:
            given.pop("headless", None)
        return load_settings(self.config, **given | fixed)


def _fields() -> list[tuple[str, Any, Any]]:
    """Values stay text, so that a flag, a variable and a key are all judged by `load_settings` in the same words."""
    fields: list[tuple[str, Any, Any]] = []

    def add(name: str, kind: Any, *shared: Parameter, **parameter: Any) -> None:
        flag = Parameter.combine(*shared, Parameter(show_default=False, **parameter))
        fields.append((name, Annotated[kind | None, flag], field(default=None)))

    for order, (name, setting) in enumerate(Settings.model_fields.items()):
        if name in _HEADINGS:
            group = Group(_HEADINGS[name], sort_key=order)
        text, default = setting.description, setting.default
        if setting.annotation is bool:
            add(name, bool, group=group, help=text, negative="--headed" if name == "headless" else "")
        elif default == () and get_origin(setting.annotation) is tuple:
            add(name, list[str], PLAIN_LIST, group=group, help=f"{text} Repeatable.")
        else:
            shown = default is not None and setting.default_factory is None
            add(name, str, group=group, help=f"{text} Default: {default}." if shown else text)
    add("config", Path, help="The settings file, in place of your own.")
    return fields


if TYPE_CHECKING:

    class Options(_Flags):
        """A keyword parameter of this type gives a command every setting as a flag."""

else:
    Options = flattened(make_dataclass("Options", _fields(), bases=(_Flags,), eq=False, repr=False))

NO_OPTIONS = Options()
