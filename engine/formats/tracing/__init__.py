"""Traces the ink of a raster image into pen strokes."""
