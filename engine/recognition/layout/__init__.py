"""Page layout: splits a page into diagrams and notes, and estimates the unit of each.

A diagram is many touching strokes, an outline around other ink, or a ready-made shape, with its similar-sized
neighbors and nearby labels. Its unit comes from its stroke extents. Notes are small, curved glyphs at letter
spacing, or one row of narrow strokes. Other ink joins the nearest zone, unless it differs greatly in size.
"""
