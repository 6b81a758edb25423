"""The verbs: click commands that `edgehop_cli.catalog` names."""
