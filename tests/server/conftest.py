from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.command import OFFLINE_FLAG, start


@dataclass
class Served:
    url: str
    tokens: dict[str, str]
    output: Path


@pytest.fixture(scope="session")
async def served(tmp_path_factory, private_home):
    """`surefoot mcp --http`, with two clients."""
    folder = tmp_path_factory.mktemp("http")
    tokens = {"ada": "a" * 24, "bob": "b" * 24}
    (folder / "tokens.toml").write_text("".join(f'{name} = "{token}"\n' for name, token in tokens.items()))
    flags = ("--tokens", "tokens.toml", "--output-dir", "output", OFFLINE_FLAG)
    process = await start("mcp", "--http", *flags, cwd=folder, env={"SUREFOOT_HOME": str(folder)})
    try:
        line = (await process.stdout.readline()).decode()
        assert line.startswith("Serving MCP at http://127.0.0.1:"), await process.stderr.read()
        yield Served(line.split()[-1], tokens, folder / "output")
    finally:
        process.terminate()
        out, err = await process.communicate()
    assert b"Traceback" not in err, err.decode()
    assert not any(token.encode() in out + err for token in tokens.values())
