"""Layer 9: teaching, training, evaluation and authoring tools."""
