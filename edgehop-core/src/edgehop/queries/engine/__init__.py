"""The machinery under the questions: reading a graph, naming symbols, walking, ranking and grouping."""
