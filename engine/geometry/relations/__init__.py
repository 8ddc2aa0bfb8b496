"""Graded geometric relations between primitives, their points, and groups of them."""
