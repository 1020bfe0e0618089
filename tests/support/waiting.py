"""Waiting for what another process does."""

import asyncio
import inspect

import psutil


async def until(condition, seconds=60):
    """Poll a plain or async function until it gives something true, and return that. The limit only ends a failure."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := (await value if inspect.isawaitable(value) else value):
                return value
            await asyncio.sleep(0.02)


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
