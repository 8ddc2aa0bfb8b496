"""Incremental recognition: each change to a page runs the pipeline on a window of nearby ink.

`window` selects the strokes that are searched for shapes and those that are only evidence. `merging` puts the
result into the page's `state`, and keeps the ids stable.
"""
