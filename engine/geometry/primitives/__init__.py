"""Segmentation of strokes into fragments, and the overlapping primitives fitted to them."""
