"""Shows the engine's calls, declarations and values to frameworks, by core's API."""
