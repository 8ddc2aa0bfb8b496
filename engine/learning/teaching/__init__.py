"""Adds drawn shapes to a domain's directory, and refines their descriptions."""
