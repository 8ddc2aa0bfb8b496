"""Fits a domain's models to labelled ink."""
