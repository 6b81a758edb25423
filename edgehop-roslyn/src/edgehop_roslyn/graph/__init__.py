"""Reports what binding finds: as a file's nodes and edges, or as the occurrences of a name."""
