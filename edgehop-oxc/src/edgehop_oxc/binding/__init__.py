"""From a script's sites to the graph: its nodes, their edges and their details."""
