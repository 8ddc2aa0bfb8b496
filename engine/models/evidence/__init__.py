"""Numeric evidence for the rules: handwriting, stroke affinity, parts and appearance."""
