"""The tool catalogue that MCP, the command line and the agent share."""
