"""Fits the whiteboard domain, which has no labelled ink of its own."""
