"""The tools that use a model."""

from surefoot.tools.tool import Tool

TOOLS: tuple[Tool, ...] = ()
