"""Tables of elementwise operations and reductions."""
