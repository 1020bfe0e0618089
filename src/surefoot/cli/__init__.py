"""The command line."""


def main() -> None:
    import asyncio
    import sys

    from surefoot.server.stdio import serve_stdio
    from surefoot.settings import load_settings

    flags = dict(zip(sys.argv[2::2], sys.argv[3::2], strict=True))
    asyncio.run(
        serve_stdio(load_settings(None, **{name[2:].replace("-", "_"): value for name, value in flags.items()}))
    )
