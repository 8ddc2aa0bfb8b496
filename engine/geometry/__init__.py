"""Layer 3: fragments, primitives, the relations between them, and SVG canvases."""
