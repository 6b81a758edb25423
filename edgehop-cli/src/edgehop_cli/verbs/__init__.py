"""The verbs: click commands that `edgehop_tools.catalog` names."""
