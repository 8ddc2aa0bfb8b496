"""Extracts wires and nets from a solution."""
