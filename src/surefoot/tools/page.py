"""The tool for a page's settings and artifacts."""

from surefoot.tools.tool import Tool

TOOLS: tuple[Tool, ...] = ()
