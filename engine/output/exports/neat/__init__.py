"""Builds the neat picture that the drawing formats share."""
