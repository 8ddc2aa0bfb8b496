"""Diagrams as text and pictures."""
