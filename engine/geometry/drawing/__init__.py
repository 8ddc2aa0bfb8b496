"""SVG canvases for ink, and the marks that stand for relations."""
