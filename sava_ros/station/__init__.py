"""A trial's life cycle, and the nodes that make a station."""
