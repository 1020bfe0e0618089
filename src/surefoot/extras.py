"""How to add an optional part to this very installation.

Surefoot is on no package index, so the command names what the extra needs, and never Surefoot. That holds whether it
came from a checkout, a wheel or a git URL.
"""

import sys
from importlib.util import find_spec

from surefoot.errors import InputError


def missing_extra(subject: str, extra: str) -> InputError:
    return InputError("missing_extra", f"{subject} needs the {extra} extra. {how_to_add(extra)}", extra=extra)


def how_to_add(*extras: str) -> str:
    from importlib.metadata import requires

    from packaging.requirements import Requirement

    packages = []
    for needed in map(Requirement, requires("surefoot") or ()):
        marker, needed.marker = needed.marker, None
        if marker and not marker.evaluate({"extra": ""}) and any(marker.evaluate({"extra": each}) for each in extras):
            packages.append(f'"{needed}"')  # Double quotes are the ones that every system's shell knows.
    if not packages:  # The project inside an .mcpb file declares no extras.
        return "A bundle takes no extras: install Surefoot with pip to have them."
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join(["Run:", installer, *packages])
