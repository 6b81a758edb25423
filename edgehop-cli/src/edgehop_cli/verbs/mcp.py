"""The `mcp` verb."""

import signal

import click


@click.command()
@click.option("--repo", metavar="NAME|PATH", help="The repository of calls that name none; by default, the one here.")
@click.option(
    "--format",
    "format_",
    type=click.Choice(["text", "json"]),
    help="The default of every tool. With text, a reply is about 2,000 characters unless the call gives a limit.",
)
def mcp(repo: str | None, format_: str | None) -> None:
    """Serve the queries to a coding agent, by the Model Context Protocol over stdin and stdout.

    A missing index is built on the first call, and every call first brings the graph up to date.
    """
    import anyio

    from edgehop_tools.mcp import serve_stdio

    # An interrupt would otherwise wait for the thread that is blocked on stdin. The store survives any sudden end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    anyio.run(serve_stdio, repo, format_)
