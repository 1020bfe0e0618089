"""What `surefoot mcp --http` and `surefoot watch` print at their start, and answer over HTTP."""

import re

import httpx2

from tests.support.command import OFFLINE_FLAG, started

HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}},
}


async def facts(_):
    async with (
        started("mcp", "--http", OFFLINE_FLAG) as mcp,
        started("watch") as watch,
        httpx2.AsyncClient(trust_env=False, timeout=60) as http,
    ):
        origin = await _printed(mcp, r"Serving MCP at (http://127\.0\.0\.1:\d+)/mcp")
        token = await _printed(mcp, r"Authorization: (Bearer \S+)")
        usual = {"Accept": "application/json, text/event-stream", "Authorization": token}
        for path, case, headers in [
            ("/mcp", "the token", {}),
            ("/mcp/", "the token", {}),
            ("/mcp", "a wrong token", {"Authorization": "Bearer wrong"}),
            ("/mcp", "a foreign Origin", {"Origin": "https://other.example"}),
            ("/mcp", "a foreign Host", {"Host": "other.example"}),
        ]:
            response = await http.post(origin + path, json=HELLO, headers=usual | headers)
            yield f"mcp POST {path}", f"answers {response.status_code} to {case}"
        greeted = await http.post(f"{origin}/mcp", json=HELLO, headers=usual)
        session = usual | {"Mcp-Session-Id": greeted.headers["Mcp-Session-Id"]}
        for method in ("GET", "DELETE"):
            async with http.stream(method, f"{origin}/mcp", headers=session) as response:
                yield f"mcp {method} /mcp", f"answers {response.status_code} to a session"

        origin = await _printed(watch, r"Watch at (http://127\.0\.0\.1:\d+)/#\S+")
        for path in ("/", "/feed"):
            yield f"watch GET {path}", f"answers {(await http.get(origin + path)).status_code} to no token"


async def _printed(process, pattern):
    line = (await process.stdout.readline()).decode().strip()
    found = re.fullmatch(pattern, line)
    assert found, f"{line!r} is not {pattern!r}"
    return found[1]
