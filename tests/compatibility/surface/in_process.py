"""Runs the `surefoot` command inside the calling process, whichever module holds it."""

import io
import runpy
import sys
from contextlib import chdir, redirect_stdout
from unittest import mock


def run(*arguments, cwd=".", stdin=b""):
    """The exit code and the standard output."""
    with (
        chdir(cwd),
        mock.patch.multiple(sys, argv=["surefoot", *arguments], stdin=io.TextIOWrapper(io.BytesIO(stdin))),
        redirect_stdout(io.StringIO()) as out,
    ):
        try:
            runpy.run_module("surefoot", run_name="__main__")
        except SystemExit as ended:
            return ended.code, out.getvalue()
    return 0, out.getvalue()
