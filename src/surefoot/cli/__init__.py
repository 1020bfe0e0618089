"""The command line."""


def main() -> None:
    """The `surefoot` command."""
    import gc
    import sys

    # Start-up is nearly all imports, which make no garbage. `running.run` switches collection back on.
    gc.disable()
    from surefoot.cli.app import run_command

    sys.exit(run_command(sys.argv[1:]))
