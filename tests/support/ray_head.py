"""A real Ray cluster of one node, which stays on loopback. Run as a module, this is its head."""

import asyncio
import os
import secrets
import sys
import tempfile
from contextlib import asynccontextmanager

import psutil

ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this makes the node's address 127.0.0.1. Otherwise Ray asks for the route to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(16),
    "RAY_enable_metrics_collection": "0",
    "RAY_raylet_start_wait_time_s": "120",
}
"""For the head and for whatever joins it."""


class Cluster:
    def __init__(self, address, pid):
        self.address = address
        self._head = psutil.Process(pid)

    def actors(self):
        """The processes of this cluster that have a browser."""
        named = (each for each in self._head.children(recursive=True) if _title(each).startswith("ray::_Actor"))
        return [each for each in named if each.children()]


def _title(process):
    try:
        return " ".join(process.cmdline())
    except psutil.NoSuchProcess:
        return ""


@asynccontextmanager
async def local_ray():
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    with tempfile.TemporaryDirectory(prefix="ray", ignore_cleanup_errors=True) as folder:  # Short, for its sockets.
        head = await asyncio.create_subprocess_exec(
            sys.executable, "-P", __file__, folder, env=os.environ | ENVIRONMENT, **pipes
        )
        try:
            address = (await head.stdout.readline()).decode().strip()
            assert address.startswith("127.0.0.1:"), address
            yield Cluster(address, head.pid)
        finally:
            head.stdin.close()
            await head.wait()


def main(folder):
    import ray
    from ray._private.node import Node

    # With the dashboard and usage statistics both off, this process still asks cloud metadata addresses where it is.
    assert hasattr(Node, "start_api_server")
    Node.start_api_server = lambda *_, **__: None
    context = ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=80 << 20, _temp_dir=folder)
    print(context.address_info["address"], flush=True)
    sys.stdin.read()
    ray.shutdown()


if __name__ == "__main__":
    main(sys.argv[1])
