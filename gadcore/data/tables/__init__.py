"""From tables of edges and nodes, whatever file they came in, to a graph or a collection."""
