"""The tool for recipes."""

from surefoot.tools.tool import Tool

TOOLS: tuple[Tool, ...] = ()
