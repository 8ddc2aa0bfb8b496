"""The five views, and the dialogs that they open."""
