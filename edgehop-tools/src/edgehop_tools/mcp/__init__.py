"""The MCP server: the only part of EdgeHop that knows the protocol."""

from edgehop_tools.mcp.server import build_server, serve_stdio

__all__ = ["build_server", "serve_stdio"]
