"""`surefoot extension`: set up the extension that lets agents use the person's own browser."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

app = App(name="extension", help="Set up the extension that lets agents work in your own browser.")

_STEPS = """\
The extension is written and paired. To load it in Chrome, Edge or Brave:

  1. Open chrome://extensions and switch on "Developer mode".
  2. Press "Load unpacked" and choose this folder:
     {folder}

If it is loaded already, press its reload arrow. Then run: surefoot mcp --extension"""


@app.command
def install(*, directory: Annotated[Path | None, Parameter(name="--dir")] = None, port: int | None = None) -> None:
    """Write the unpacked extension, already paired, and print how to load it.

    Args:
        directory: Where to write it. The default is inside SUREFOOT_HOME.
        port: The loopback port to use, in place of the one that was chosen for you.
    """
    from surefoot.bridge.install import install

    print(_STEPS.format(folder=install(directory, port)))


@app.command(name="zip")
def build_zip(path: Path = Path("surefoot-extension.zip")) -> None:
    """Build the extension for a store. The zip holds no secret.

    Args:
        path: The file to write.
    """
    from surefoot.bridge.install import build_zip

    print(f"Wrote {build_zip(path)}. Once installed, paste the output of `surefoot extension code` into its options.")


@app.command
def code() -> None:
    """Print the pairing code for the extension's options page. Treat it as a password."""
    from surefoot.bridge.install import pair

    print(pair().code)
