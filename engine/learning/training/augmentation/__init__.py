"""Random transformations of labelled sketches."""
