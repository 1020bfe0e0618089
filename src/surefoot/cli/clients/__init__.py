"""`surefoot install`, `uninstall` and `bundle`: make the server known to an MCP client."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from surefoot.cli.clients.catalogue import ClientName, client_named
from surefoot.cli.parameter_types import Switch

_Options = Annotated[str, Parameter(allow_leading_hyphen=True)]


def install(
    client: ClientName,
    /,
    *options: _Options,
    project: Switch = False,
    show: Annotated[Switch, Parameter(name="--print")] = False,
    name: str = "surefoot",
) -> None:
    """Register the server with an MCP client. The rest of the client's file stays as it is.

    Example: surefoot install cursor --headed --profile work

    Args:
        client: The client to register with.
        options: Options for `surefoot mcp`.
        project: Write the settings of the project in this folder, and not your own.
        show: Print the settings and any install link, and change nothing.
        name: The server's name in the client.
    """
    from surefoot.cli.clients import files, launch, rehearsal

    chosen = client_named(client)
    path = chosen.file(project)
    arguments = launch.server_options(options)
    variables = rehearsal.rehearse(arguments)
    entry = launch.entry_for(chosen, name, arguments, variables)
    if show:
        print(f"For {path}:\n\n{files.snippet(path, chosen.key, name, entry)}")
        if link := chosen.link(name, entry):
            print(f"Or open this link:\n{link}")
    elif files.put(path, chosen.key, name, entry):
        print(f'Registered "{name}" in {path}. Restart {chosen.title} to use it.')
    else:
        print(f'"{name}" is already registered in {path}.')
    if entry.get("required"):
        print(
            "With required = true, Codex opens no session if this server cannot start. "
            "Run `surefoot uninstall codex` before you move or remove Surefoot."
        )
    if variables:
        print(f"The server starts only if {chosen.title} passes it these variables: {', '.join(variables)}.")


def uninstall(client: ClientName, /, *, project: Switch = False, name: str = "surefoot") -> None:
    """Remove the server from an MCP client. The rest of the client's file stays as it is.

    Args:
        client: The client to remove it from.
        project: Change the settings of the project in this folder, and not your own.
        name: The server's name in the client.
    """
    from surefoot.cli.clients import files

    chosen = client_named(client)
    path = chosen.file(project)
    print(
        f'Removed "{name}" from {path}.' if files.drop(path, chosen.key, name) else f'There is no "{name}" in {path}.'
    )


def bundle(*options: _Options, output: Path = Path("surefoot.mcpb")) -> None:
    """Build a bundle that Claude Desktop installs when it is opened.

    Args:
        options: Options for `surefoot mcp`.
        output: The file to write.
    """
    from surefoot.cli.clients import launch, mcpb, rehearsal

    arguments = launch.server_options(options)
    rehearsal.rehearse(arguments)
    mcpb.write_bundle(output, arguments)
    print(f"Wrote {output}. Open it with Claude Desktop to install it.")
