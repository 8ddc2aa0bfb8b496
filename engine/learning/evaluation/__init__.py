"""Scores recognized diagrams against labelled ink."""
