"""The tools that run a page's code."""

from surefoot.tools.tool import Tool

TOOLS: tuple[Tool, ...] = ()
