"""The Claude Desktop bundle: this installation's own source, as a project that the host runs with uv."""

import io
import json
import zipfile
from importlib.metadata import metadata
from pathlib import Path
from typing import Any

import tomlkit

import surefoot
from surefoot.storage import write_atomic


def write_bundle(path: Path, options: list[str]) -> None:
    package = Path(surefoot.__file__).parent
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.writestr("manifest.json", json.dumps(_manifest(options), indent=2))
        bundle.writestr("pyproject.toml", tomlkit.dumps(_project()))
        for file in sorted(package.rglob("*")):
            inner = file.relative_to(package)
            if file.is_file() and not {"__pycache__", "node_modules"} & set(inner.parts):
                bundle.write(file, f"src/surefoot/{inner.as_posix()}")
    write_atomic(path, content.getvalue())


def _manifest(options: list[str]) -> dict[str, Any]:
    about = metadata("surefoot")
    arguments = ["run", "--directory", "${__dirname}", "python", "-m", "surefoot", "mcp", *options]
    return {
        "manifest_version": "0.4",
        "name": "surefoot",
        "display_name": "Surefoot",
        "version": about["Version"],
        "description": about["Summary"],
        "author": {"name": "Surefoot"},
        "license": "MIT",
        "server": {
            "type": "uv",
            "entry_point": "src/surefoot/__main__.py",
            "mcp_config": {"command": "uv", "args": arguments},
        },
        "tools_generated": True,
        "compatibility": {"platforms": ["darwin", "win32", "linux"]},
    }


def _project() -> dict[str, Any]:
    """Nobody can add an extra to a bundle afterwards, so those for audits and PDFs come with it."""
    about = metadata("surefoot")
    requirements = [each.partition("; extra == ") for each in about.get_all("Requires-Dist", [])]
    return {
        "build-system": {"requires": ["hatchling"], "build-backend": "hatchling.build"},
        "project": {
            "name": "surefoot",
            "version": about["Version"],
            "requires-python": about["Requires-Python"],
            "dependencies": [wanted for wanted, _, extra in requirements if extra.strip("'\"") in ("", "audit", "pdf")],
        },
    }
