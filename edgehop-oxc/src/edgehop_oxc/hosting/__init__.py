"""Shows scripts to frameworks: declarations as core's `Symbol`s, and rows as its `terms`. It knows no framework."""
