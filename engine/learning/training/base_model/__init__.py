"""Fits the base model, on labelled ink of any domains and on generated pages."""
