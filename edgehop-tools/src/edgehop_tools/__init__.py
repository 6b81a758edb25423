"""What the front ends share: the catalogue of tools, the text of their answers, the MCP server, and the terminal."""
