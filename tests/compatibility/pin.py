"""Pins the checkout that `surefoot` is imported from as a release. Run: python -m tests.compatibility.pin VERSION"""

import argparse
import asyncio
import os
import shutil
import tempfile
from pathlib import Path

import surefoot
from tests.compatibility import listing, stored
from tests.support.site import serve_site


async def pin(release, scratch):
    release.mkdir()
    listing.write_words(release, Path(surefoot.__file__).parents[2])
    for part in listing.PARTS:
        (scratch / part).mkdir()
        listing.write(release, part, await listing.current(part, scratch / part))
    for name, write in stored.WRITERS.items():
        (release / name).mkdir()
        async with serve_site() as site:
            await write(site, release / name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    folder = listing.RELEASES / parser.parse_args().version
    if folder.exists():
        parser.error(f"{folder} exists, and a release is pinned only once.")
    for name in [name for name in os.environ if name.startswith("SUREFOOT_") and name != "SUREFOOT_BROWSER"]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SUREFOOT_HOME"] = str(Path(scratch, "home"))
        asyncio.run(pin(Path(scratch, "release"), Path(scratch)))
        shutil.copytree(Path(scratch, "release"), folder)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
