"""What Razor's tags mean: components, their parameters, and event handlers."""
