"""Fits the encoder that compares a drawing with a taught example."""
